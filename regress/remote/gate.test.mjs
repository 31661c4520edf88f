// The remote name at the daemon's own port, where a reverse proxy would knock.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { child } from "../daemon/support.mjs";
import { machine, succeeded, until } from "../lib/machine.mjs";
import { get, project, seen, servers } from "../preview/support.mjs";
import {
	bearer,
	granted,
	NAME,
	opened,
	pass,
	proxied,
	statusOf,
	upgraded,
} from "./support.mjs";

const POLICY = "/etc/toyon/policy.json";
const UI = `https://${NAME}`;
const API = `${UI}/api/v1/status`;

const m = await machine(null, { root: true });
after(() => m.close());

const repo = await project(m, {
	run: { web: "node app.mjs", api: "node app.mjs" },
});
const [one, two] = [await m.worktree(repo), await m.worktree(repo)];
let auth = await bearer(m);

const becomes = (url, status, headers) =>
	until(
		async () => (await statusOf(m, url, headers).catch(() => 0)) === status,
		`${url} to give ${status}`,
	);
const answering = (url, fields) =>
	`${url}/fields?${new URLSearchParams({ fields: JSON.stringify(fields) })}`;

const tab = async () =>
	upgraded(m, `${UI}/api/v1/socket`, {
		"sec-websocket-protocol": `toyon, bearer.${await m.token()}`,
	});
const trade = (link) =>
	m.api("POST", "/session", {
		body: { ticket: link.split("=")[1] },
		headers: { authorization: null },
	});

// Reads a QR code off the terminal, as a camera would.
async function scan(text) {
	const lines = text.split("\n").filter((line) => /[▀▄█]/.test(line));
	const rows = lines.flatMap((line) =>
		["▀█", "▄█"].map((dark) =>
			[...line].map((c) => (dark.includes(c) ? "1 " : "0 ").repeat(4)),
		),
	);
	const blank = "0 ".repeat(4 * rows[0].length * 16);
	const pixels = rows.map((row) => row.join("").repeat(4)).join("\n");
	const size = `${4 * rows[0].length} ${4 * rows.length + 32}`;
	const file = await m.write(
		"qr.pbm",
		`P1\n${size}\n${blank}${pixels}${blank}`,
	);

	return succeeded(await m.run(["zbarimg", "-q", "--raw", file]), "zbarimg");
}

test("one name is let in, by https only, and only while it is set", async () => {
	assert.equal(await statusOf(m, API, auth), 403);
	assert.equal((await m.api("POST", "/previews/cookie")).status, 409);

	const state = await m.json("remote", `${NAME.toUpperCase()}.`);
	assert.deepEqual([state.url, state.form], [UI, "subdomains"]);
	assert.equal(await statusOf(m, API, auth), 200);
	assert.equal(await statusOf(m, API), 401);
	assert.equal((await get(`http://localhost:${m.port}`, "/mcp")).status, 401);
	assert.equal(await statusOf(m, `${UI}/mcp`), 403);

	for (const wrong of [
		{ "x-forwarded-proto": "http" },
		{ "x-forwarded-proto": undefined },
		{ "x-forwarded-proto": ["https", "http"] },
		{ host: "other.example.test" },
		{ host: `not${NAME}` },
		{ host: `${NAME}:10001` },
	])
		assert.equal(await statusOf(m, API, { ...auth, ...wrong }), 403);

	const { closed } = await tab();
	await m.ok("remote", "off");
	await closed;
	assert.equal(await statusOf(m, API, auth), 403);
	assert.match((await m.ctl(["pair"])).stderr, /remote access is off/);
	assert.equal((await m.json("show", one.id)).remotePreview, null);
});

test("what cannot be a remote name is refused, and changes nothing", async () => {
	await m.ok("remote", NAME);
	for (const name of [UI, `${NAME}:8443`, "desk", "a.localhost", "192.0.2.1"])
		assert.match((await m.ctl(["remote", name])).stderr, /cannot be the/);
	assert.equal((await m.ctl(["remote", "--ports"])).code, 2);
	assert.equal((await m.json("remote")).name, NAME);
});

test("what came through a proxy cannot claim to be local", async () => {
	assert.equal((await get(one.preview)).status, 200);
	assert.equal(await statusOf(m, one.preview), 403);
	assert.equal(await statusOf(m, API, { ...auth, host: "localhost" }), 403);
});

test("a sandbox cannot pose as the proxy, but may proxy to its own servers", async () => {
	const ask = async (url, cookie) =>
		(
			await m.sh(
				one.id,
				`curl -so /dev/null -w '%{http_code}' -H 'X-Forwarded-Proto: https' \
				-H 'Host: ${new URL(url).host}' -b '${cookie}' ${one.preview}`,
			)
		).stdout;

	assert.equal(await ask(one.preview, "a=b"), "200");
	assert.equal(await ask(await opened(m, one.id), await pass(m)), "403");
});

for (const form of [[], ["--ports"]]) {
	const where = form.length ? "on a port" : "on a subdomain";

	test(`a detour ${where} needs the cookie, and does not pass it on`, async () => {
		await m.ok("remote", NAME, ...form);
		const [url, cookie] = [await opened(m, one.id), await pass(m)];
		const { env, pid } = await seen((await servers(m, one.id))[1].url);
		const mark = `?toyon-port=${env.PORT}-1`;
		const got = JSON.parse(
			(await proxied(m, `${url}/${mark}`, { cookie })).text,
		);

		assert.deepEqual([got.pid, got.headers.cookie], [pid, undefined]);
		for (const path of ["/", "/.toyon/port"])
			assert.equal(await statusOf(m, url + path + mark), 403);
	});

	test(`a preview ${where} needs the cookie, which opens nothing else`, async () => {
		await m.ok("remote", NAME, ...form);
		const [url, cookie] = [await opened(m, one.id), await pass(m)];
		const later = cookie.replace(/=\d/, "=9");

		const [, api] = await servers(m, one.id);
		if (form.length) assert.equal(api.remoteUrl, null);
		else
			assert.equal(
				await statusOf(m, api.remoteUrl, { cookie, origin: url }),
				200,
			);

		assert.match(await granted(m), /; Secure; HttpOnly; SameSite=Lax/);
		assert.equal(/Domain=/.test(await granted(m)), form.length === 0);
		assert.equal(await statusOf(m, url, { cookie }), 200);
		assert.equal(await statusOf(m, url), 403);
		assert.equal(await statusOf(m, url, auth), 403);
		assert.equal(await statusOf(m, url, { cookie: later }), 403);
		assert.equal(
			await statusOf(m, url, { cookie: `${later}; ${cookie}` }),
			200,
		);
		await assert.rejects(upgraded(m, url), /403/);

		const again = `${UI}/api/v1/previews/cookie`;
		const refused = await proxied(m, again, { cookie }, "POST");
		assert.deepEqual(
			[refused.status, refused.headers["set-cookie"]],
			[401, undefined],
		);
	});

	test(`a preview ${where} can use neither the API nor another's preview`, async () => {
		const [url, other] = [await opened(m, one.id), await opened(m, two.id)];
		const cookie = await pass(m);
		const posting = { cookie, origin: url, "sec-fetch-mode": "navigate" };

		assert.equal(await statusOf(m, API, { ...auth, origin: UI }), 200);
		for (const origin of [url, `http://${NAME}`, `http://localhost:${m.port}`])
			assert.equal(await statusOf(m, API, { ...auth, origin }), 403);
		assert.equal(await statusOf(m, other, { cookie }), 200);
		assert.equal(await statusOf(m, other, posting, "POST"), 403);
	});

	test(`a server ${where} neither sees Toyon's cookie nor sets it`, async () => {
		const [url, cookie] = [await opened(m, one.id), await pass(m)];
		const { headers } = JSON.parse(
			(await proxied(m, url, { cookie: `a=1; ${cookie}; b=2` })).text,
		);

		assert.equal(headers.cookie, "a=1; b=2");
		assert.deepEqual(Object.keys(headers).sort(), ["cookie", "host"]);

		const name = cookie.split("=")[0];
		const reply = await proxied(
			m,
			answering(url, {
				"set-cookie": [`${name}=x`, `=${name}=x`, `own=1; Domain=${NAME}`],
				"fly-replay": "app=other",
				location: `http://${headers.host}/next`,
			}),
			{ cookie },
		);
		assert.deepEqual(reply.headers["set-cookie"], ["own=1"]);
		assert.equal(reply.headers["fly-replay"], undefined);
		assert.equal(reply.headers.location, `${url}/next`);
	});
}

test("a port that passes to another worktree takes nothing along", async () => {
	const [url, cookie] = [await opened(m, one.id), await pass(m)];
	const by = (site, mode, mark) => ({
		cookie: `${cookie}; ${mark}`,
		"sec-fetch-site": site,
		"sec-fetch-mode": mode,
	});
	const enter = async (mark) => {
		const { status, headers } = await proxied(
			m,
			`${url}//a?b`,
			by("same-site", "navigate", mark),
		);

		assert.deepEqual([status, headers.location], [307, `${url}//a?b`]);
		assert.equal(headers["clear-site-data"], '"cache", "storage"');
		return headers["set-cookie"][0].split(";")[0];
	};
	const shows = async (mark) =>
		JSON.parse((await proxied(m, url, by("same-origin", "cors", mark))).text)
			.env.TOYON_WORKTREE;

	const mark = await enter("");
	const { closed } = await upgraded(m, url, { cookie });
	assert.equal(await shows(mark), one.id);
	assert.equal(
		await statusOf(m, url, { cookie, "service-worker": "script" }),
		403,
	);

	const urls = [url, await opened(m, two.id)];
	const others = await m.ok("new", "--project", repo, "--variants", "7");
	const ninth = others.split("\n").at(-1);
	for (const id of others.split("\n")) urls.push(await opened(m, id));
	assert.equal(new Set(urls).size, 8);
	assert.equal(urls[8], url, "the one longest unused gave way");
	assert.equal((await m.json("show", one.id)).remotePreview, null);

	await closed;
	for (const mode of ["cors", "navigate"])
		assert.equal(await statusOf(m, url, by("same-origin", mode, mark)), 409);
	assert.equal(await shows(await enter(mark)), ninth);

	await m.ok("restart");
	await becomes(url, 200, { cookie });
	assert.equal((await m.json("show", ninth)).remotePreview, url);
});

test("a front or an engine that restarts knows the name again", async () => {
	for (const name of ["toyond: front", "toyond: engine"]) {
		const { pid } = await m.json("status");
		const { closed } = await upgraded(m, await opened(m, two.id), {
			cookie: await pass(m),
		});

		process.kill(await child(pid, name), "SIGKILL");
		await closed;
		await becomes(API, 200, auth);
	}
});

test("pair shows a link as a QR code, and the link works once", async () => {
	const shown = (await m.ctl(["pair"])).stdout;
	const url = shown.match(/https:\S+/)[0];

	assert.match(url, /^https:\/\/my-desk\.example\.test\/#ticket=\w+$/);
	assert.match((await m.json("pair")).qr[0], /^11111110[01]+01111111$/);
	assert.equal(await scan(shown), url);
	assert.equal((await trade(url)).body.token, await m.token());
	assert.equal((await trade(url)).status, 401);
});

test("a new token signs every browser out", async () => {
	const [url, cookie] = [await opened(m, two.id), await pass(m)];
	const link = (await m.json("pair")).url;
	const waiting = m.api("GET", `/worktrees/${two.id}/chat?offset=0&wait`);
	const connections = [await upgraded(m, url, { cookie }), await tab()];
	const old = auth;

	const reply = await proxied(m, `${UI}/api/v1/token`, old, "POST");
	assert.deepEqual([reply.status, reply.text], [200, "{}"]);
	await Promise.all(connections.map(({ closed }) => closed));
	assert.equal((await waiting).status, 401);
	assert.equal(await statusOf(m, API, old), 401);
	assert.equal(await statusOf(m, url, { cookie }), 403);
	assert.equal((await trade(link)).status, 401);

	await m.ok("token", "replace");
	auth = await bearer(m);
	await m.ok("restart");
	assert.deepEqual(await bearer(m), auth);
	await becomes(API, 200, auth);
	assert.equal(await statusOf(m, url, { cookie: await pass(m) }), 200);
});

test("a tightened or broken policy shuts remote access at once", async () => {
	const cookie = await pass(m);
	const doctor = async () =>
		(await m.api("GET", "/doctor")).body.find(({ name }) => name === "remote");

	for (const policy of ['{"remote": "off"}', '{"remote": "tailscale"}', "{"]) {
		const { closed } = await upgraded(m, await opened(m, two.id), { cookie });

		await fs.writeFile(POLICY, policy);
		await closed;
		assert.equal(await statusOf(m, API, auth), 403);
		assert.ok((await m.json("remote")).forbidden.includes(POLICY));
		assert.ok((await m.ctl(["remote", NAME])).stderr.includes(POLICY));
		await fs.rm(POLICY);
		await becomes(API, 200, auth);
	}

	await fs.writeFile(POLICY, '{"remote": "tailscale"}');
	await m.ok("remote", "desk.tail1234.ts.net", "--ports");
	assert.equal(await statusOf(m, "https://desk.tail1234.ts.net/"), 200);
	await fs.writeFile(POLICY, '{"remote": "off"}');

	const { ok, detail } = await doctor();
	assert.ok(!ok && detail.includes(POLICY), detail);
	await m.ok("remote", "off");
	await fs.rm(POLICY);
});
