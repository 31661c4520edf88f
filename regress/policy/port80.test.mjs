// Port 80, in a network of this file's own where any user may bind it.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { after, test } from "node:test";
import {
	child,
	dial,
	family,
	proc,
	start,
	toyond,
} from "../daemon/support.mjs";
import { isRoot, machine, until } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import { allow, greeter, hear, reasonFor } from "../network/decoys.mjs";
import { get, project } from "../preview/support.mjs";
import { checks, deploy, FILE } from "./support.mjs";

const SHORT = "http://toyon.localhost";
const LOWEST = "/proc/sys/net/ipv4/ip_unprivileged_port_start";

fs.writeFileSync(LOWEST, "80");
const m = await machine(null, { root: true });
after(() => m.close());
const parent = await start(m);
const { id, preview } = await m.worktree(
	await project(m, { run: { web: "node app.mjs" } }),
);

const shortUrl = async (machine) => (await machine.json("status")).shortUrl;

async function statusAt(url, machine, headers) {
	const authorization = `Bearer ${await machine.token()}`;

	return get(url, "/api/v1/status", {
		headers: { authorization, ...headers },
	}).then(
		({ status }) => status,
		({ code }) => code,
	);
}

// Who may frame a preview's page, and whom its script will speak to.
async function framers() {
	const { headers, text } = await until(async () => {
		const reply = await get(preview, "/page", {
			headers: { "sec-fetch-dest": "iframe" },
		});
		return reply.status === 200 && reply;
	});

	return [
		headers["content-security-policy"].split(" ").includes(SHORT),
		/data-ports="(.*?)"/.exec(text)[1],
	];
}

test("http://toyon.localhost is the page, the API and the previews", async () => {
	assert.equal(await shortUrl(m), SHORT);
	assert.equal((await get(SHORT, "/")).status, 200);
	assert.equal(await statusAt(SHORT, m, { origin: SHORT }), 200);
	assert.equal(await statusAt(SHORT, m, { origin: `${SHORT}:81` }), 403);
	assert.equal(await statusAt(SHORT, m, { host: "example.test" }), 403);
	assert.equal(await statusAt(SHORT, m, { authorization: "" }), 401);
	(await dial(m, { host: "::1", port: 80 })).socket.destroy();

	assert.deepEqual(await framers(), [true, `${m.port} 80`]);
	assert.equal((await get(preview.replace(/:\d+/, ""), "/")).status, 200);
	assert.match(
		await m.ok("open", "--no-browser", id),
		/http:\/\/toyon.localhost\/#ticket=/,
	);
});

test("a second user's Toyon runs beside it, and trusts no page of port 80", async (t) => {
	const other = await machine(t, { root: true });

	await start(other);
	assert.equal(await shortUrl(other), null);
	assert.equal(await statusAt(`${SHORT}:${other.port}`, other), 200);
	assert.equal(
		await statusAt(`${SHORT}:${other.port}`, other, { origin: SHORT }),
		403,
	);
	assert.equal(await statusAt(SHORT, other), 401);
	assert.equal(await statusAt(SHORT, m), 200);
});

test("it outlasts a restart of the front", async () => {
	const front = await child(parent, "toyond: front");

	process.kill(front, "SIGKILL");
	await child(parent, "toyond: front", front);
	assert.equal(await statusAt(SHORT, m), 200);
});

test("the policy closes it and gives it back, and no rule leads there", async (t) => {
	const tab = await connect(t, { port: 80, token: () => m.token() });
	const usualTab = await connect(t, m);
	const idle = await dial(m, { port: 80 });
	const refused = await m.ctl([
		"allow",
		"--worktree",
		id,
		"host",
		"localhost:80",
	]);
	assert.match(refused.stderr, /Toyon's own API/);

	deploy({ brandedListener: false });
	await until(() => idle.socket.destroyed);
	await tab.ended();
	await usualTab.open("/events").line(({ type }) => type === "cards");
	await until(async () => (await shortUrl(m)) === null);
	assert.equal(await statusAt(SHORT, m), "ECONNREFUSED");
	assert.deepEqual(await framers(), [false, `${m.port}`]);
	assert.ok((await checks(m, "port 80"))[0].detail.includes(FILE));

	// Meanwhile it is a port like any other.
	const decoy = await greeter(80, "127.0.0.1", "decoy");
	fs.appendFileSync("/etc/hosts", "127.0.0.1 alias.example.test\n");
	await allow(m, id, "localhost:80", "alias.example.test");
	assert.equal(
		await hear(m, id, "localhost:80", "alias.example.test:80"),
		"decoy decoy",
	);
	await once(decoy.close(), "close");

	deploy({});
	await until(() => shortUrl(m));
	assert.equal(await statusAt(SHORT, m), 200);
	await hear(m, id, "127.0.0.1:80", "alias.example.test:80");
	for (const target of ["localhost:80", "alias.example.test:80"])
		assert.match(await reasonFor(m, id, target), /Toyon's own port/);
});

test("neither a start nor TOYON_PORT gets round the policy", async () => {
	deploy({ brandedListener: false });
	await m.ok("restart");
	assert.equal(await statusAt(SHORT, m), "ECONNREFUSED");
	await m.ok("stop");

	const { code, stderr } = await m.ctl(["start"], {
		env: { TOYON_PORT: "80" },
	});
	assert.equal(code, 1);
	assert.match(stderr, /TOYON_PORT cannot be 80/);
	fs.rmSync(FILE);
});

test("where only root may bind it, -u does so and gives root up", async (t) => {
	const other = await machine(t);
	const asTester = ["-d", "-u", "tester"];

	fs.writeFileSync(LOWEST, "1024");
	assert.match(
		(await other.run([toyond, ...asTester])).stderr,
		/no user tester/,
	);

	// An ordinary user has no root to give up, and no port 80.
	if (!isRoot) {
		assert.match(
			(await other.run([toyond, "-u", "root"])).stderr,
			/-u is for root/,
		);
		await start(other);
		assert.equal(await shortUrl(other), null);
		return;
	}

	fs.appendFileSync(
		"/etc/passwd",
		`tester:x:4321:4322::${other.home}:/bin/sh\n`,
	);
	fs.chmodSync(other.dir, 0o755);
	fs.chownSync(other.home, 4321, 4322);
	const env = { HOME: "/nowhere", TOYON_HOME: null };
	const daemon = other.start([toyond, ...asTester], { env });

	await until(() =>
		statusAt(SHORT, other).then(
			(status) => status === 200,
			() => false,
		),
	);
	for (const pid of family(daemon.pid))
		for (const line of [
			/^Uid:(\t4321){4}$/m,
			/^Gid:(\t4322){4}$/m,
			/^Groups:\t4322 $/m,
			/^CapPrm:\t0+$/m,
		])
			assert.match(proc(pid, "status"), line);

	deploy({ brandedListener: false });
	await until(async () => (await statusAt(SHORT, other)) === "ECONNREFUSED");
	deploy({});
	await until(async () => (await statusAt(SHORT, other)) === 200);
});
