// Replies a second through a preview, beside two proxies.  Behind each is the
// same nginx serving files, and the load is the same wrk.

import { isRoot, succeeded, until } from "../../lib/machine.mjs";
import { alternate, report, withMachines } from "../measure.mjs";

const [ORIGIN, NGINX, CADDY] = [8080, 8081, 8082];
const SIZES = { "1 KB": 1 << 10, "1 MB": 1 << 20 };
const TARGETS = [
	["1 KB", "nginx", 0.9],
	["1 KB", "Caddy", 2],
	["1 MB", "nginx", 0.9],
];

const TEMP = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
	.map((kind) => `${kind}_temp_path .;`)
	.join(" ");
// As root, it would give its temp folder to nobody.
const USER = isRoot ? "user root;" : "";
const nginx = (name) => `/usr/sbin/nginx -p . -e stderr -c ${name}.conf`;
const config = (
	name,
	http,
) => `${USER} daemon off; master_process off; pid ${name}.pid; events {}
	http { access_log off; keepalive_requests 1000000; ${TEMP} ${http} }`;

const FILES = {
	"toyon.json": JSON.stringify({ run: nginx("origin") }),
	"origin.conf": config(
		"origin",
		`sendfile on; open_file_cache max=8; server { listen 127.0.0.1:${ORIGIN}; root .; }`,
	),
	"proxy.conf": config(
		"proxy",
		`upstream origin { server 127.0.0.1:${ORIGIN}; keepalive 64; keepalive_requests 1000000; }
		server { listen 127.0.0.1:${NGINX}; location / {
			proxy_pass http://origin; proxy_http_version 1.1; proxy_set_header Connection "";
			proxy_buffering off; proxy_buffer_size 128k; proxy_buffers 4 128k; } }`,
	),
	Caddyfile: `{\nadmin off\n}\nhttp://:${CADDY} {\nbind 127.0.0.1\nreverse_proxy 127.0.0.1:${ORIGIN}\n}\n`,
	...Object.fromEntries(
		Object.values(SIZES).map((size) => [size, "x".repeat(size)]),
	),
};

await withMachines(async (m, theirs) => {
	const { preview } = await m.worktree(await m.repo({ files: FILES }));
	const there = { cwd: await theirs.repo({ files: FILES }), stdio: "ignore" };
	const ports = { ours: m.port, nginx: NGINX, Caddy: CADDY };
	const request = (port, size) => [
		"-H",
		`Host: ${new URL(preview).host}`,
		`http://127.0.0.1:${port}/${size}`,
	];

	// In microseconds a reply.
	async function load(port, size) {
		const said = succeeded(
			await m.run(["wrk", "-t1", "-c16", "-d1", ...request(port, size)]),
			"wrk",
		);

		if (/Non-2xx|Socket errors/.test(said)) throw new Error(said);
		return 1e6 / Number(said.match(/Requests\/sec:\s+(\S+)/)[1]);
	}

	for (const line of [nginx("origin"), nginx("proxy"), "caddy run"])
		theirs.start(line.split(" "), there);
	for (const port of Object.values(ports))
		await until(
			async () =>
				(await m.run(["curl", "-sf", ...request(port, SIZES["1 KB"])])).code ===
				0,
		);

	for (const [name, size] of Object.entries(SIZES)) {
		const rows = TARGETS.filter(([which]) => which === name);
		const names = ["ours", ...rows.map(([, peer]) => peer)];
		const times = await alternate(
			Object.fromEntries(
				names.map((who) => [who, () => load(ports[who], size)]),
			),
		);

		for (const [, peer, better] of rows)
			report({
				work: `preview, ${name} replies`,
				unit: "us",
				ours: times.ours,
				peer,
				theirs: times[peer],
				target: { better },
			});
	}
});
