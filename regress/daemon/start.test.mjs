// Starting: the home, the token, the log, and each way to fail.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { test } from "node:test";
import {
	fixture,
	libexec,
	machine,
	run,
	succeeded,
	until,
} from "../lib/machine.mjs";
import {
	CHILDREN,
	child,
	childrenOf,
	dial,
	family,
	head,
	isAlive,
	nameOf,
	proc,
	raw,
	start,
	toyond,
} from "./support.mjs";

const mode = (file) => fs.statSync(file).mode & 0o7777;
const toyonProcesses = () =>
	fs
		.readdirSync("/proc")
		.filter((pid) => /^\d+$/.test(pid) && /toyond|^toyon-/.test(nameOf(pid)));

async function failure(m, options, program = toyond) {
	const { code, stderr } = await m.run([program], options);

	assert.equal(code, 1);
	return stderr;
}

test("toyond returns when the API answers, and keeps no descriptor", async (t) => {
	const m = await machine(t);

	// This ends only when all four pipes have closed.
	const result = await m.run([toyond], { stdio: Array(4).fill("pipe") });
	assert.deepEqual(result, { code: 0, signal: null, stdout: "", stderr: "" });

	const { pid } = (await m.api("GET", "/status")).body;
	assert.deepEqual(childrenOf(pid).map(nameOf).sort(), CHILDREN);
});

test("wrong usage exits 2", async (t) => {
	const { code, stderr } = await (await machine(t)).run([toyond, "-x"]);

	assert.equal(code, 2);
	assert.match(stderr, /usage: toyond/);
});

test("the home, the token and the log are made private", async (t) => {
	const m = await machine(t);

	await m.write(".toyon/token", "short", { mode: 0o644 });
	await m.write(".toyon/daemon.log", "", { mode: 0o644 });
	await start(m);

	assert.equal(mode(m.toyonHome), 0o700);
	for (const name of ["token", "daemon.log", "control"])
		assert.equal(mode(`${m.toyonHome}/${name}`), 0o600, name);
	assert.match(await m.token(), /^[0-9a-f]{64}$/);
});

test("the token lasts until it is removed", async (t) => {
	const m = await machine(t);

	await start(m);
	const first = await m.token();
	const withFirst = { headers: { authorization: `Bearer ${first}` } };

	await m.ok("restart");
	assert.equal((await m.api("GET", "/status", withFirst)).status, 200);
	fs.rmSync(`${m.toyonHome}/token`);
	await m.ok("restart");
	assert.equal((await m.api("GET", "/status", withFirst)).status, 401);
	assert.equal((await m.api("GET", "/status")).status, 200);
});

test("the token is in no arguments, environment or log", async (t) => {
	const m = await machine(t, { root: true });
	const pid = await start(m);
	const token = await m.token();

	await m.api("GET", `/${token}?token=${token}`);
	await m.api("POST", "/projects", { body: token });
	await raw(m, head(`GET /${token}`, `Host: ${token}`));
	await raw(m, `${token}\r\n\r\n`);
	for (const each of family(pid))
		assert.ok(!(proc(each, "cmdline") + proc(each, "environ")).includes(token));

	await m.ok("stop");
	const log = fs.readFileSync(`${m.toyonHome}/daemon.log`, "utf8");
	assert.match(log, /ready/);
	assert.ok(!log.includes(token));
});

test("a start moves a log of over 10 MB aside, over the last", async (t) => {
	const m = await machine(t);
	const old = await m.write(".toyon/daemon.log.old", "older");
	const log = await m.write(".toyon/daemon.log", "");

	fs.truncateSync(log, 9_000_000);
	await start(m);
	assert.ok(fs.statSync(log).size > 9_000_000);
	assert.equal(fs.readFileSync(old, "utf8"), "older");

	await m.ok("stop");
	fs.truncateSync(log, 11_000_000);
	await start(m);
	assert.equal(fs.statSync(old).size, 11_000_000);
	assert.ok(fs.statSync(log).size < 1000);
	assert.deepEqual([mode(log), mode(old)], [0o600, 0o600]);
});

test("a child gets only the variables that it needs", async (t) => {
	const env = { DECOY_KEY: "x", HTTPS_PROXY: "http://127.0.0.1:9" };
	const pid = await start(await machine(t, { env, root: true }));
	const names = async (name) =>
		proc(await child(pid, name), "environ").match(/(?<=^|\0)\w+/g);
	const OWN = ["TOYON_HOME", "TOYON_PORT"];

	assert.ok((await names("toyon-sandboxd")).includes("DECOY_KEY"));
	assert.deepEqual(await names("toyond: egress"), [...OWN, "HTTPS_PROXY"]);
	assert.deepEqual(await names("toyond: front"), OWN);
	assert.deepEqual(await names("toyon-policyd"), OWN);
});

test("a very long home behind a link works, and is resolved", async (t) => {
	const m = await machine(t, { root: true });
	const rest = `${"long é".repeat(30)}/${"x".repeat(200)}`;

	fs.symlinkSync(m.home, `${m.dir}/link`);
	m.env.TOYON_HOME = `${m.dir}/link/${rest}/`;
	const front = await child(await start(m), "toyond: front");

	assert.ok(proc(front, "environ").includes(`=${m.home}/${rest}\0`));
	assert.ok(fs.statSync(`${m.home}/${rest}/control`).isSocket());
});

test("a folder that all users share is refused as a home", async (t) => {
	const m = await machine(t);

	fs.mkdirSync(m.toyonHome);
	fs.chmodSync(m.toyonHome, 0o1777);
	assert.match(await failure(m), /not yours alone/);
	assert.equal(mode(m.toyonHome), 0o1777);
});

test("of several daemons started at once for one home, one runs", async (t) => {
	const m = await machine(t);
	const ports = [15001, 15002, 15003, 15004];
	const results = await Promise.all(
		ports.map((TOYON_PORT) => m.run([toyond], { env: { TOYON_PORT } })),
	);
	const { pid } = await m.json("status");
	const losers = results.filter(({ code }) => code !== 0);

	assert.equal(losers.length, ports.length - 1);
	for (const { stderr } of losers)
		assert.match(stderr, new RegExp(`already running .* process ${pid}`));
	assert.notEqual(await start(await machine(t)), pid);
});

for (const host of ["127.0.0.1", "::1"])
	test(`a port that is taken on ${host} is named, with the fix`, async (t) => {
		const m = await machine(t);
		const decoy = net.createServer().listen(m.port, host);

		await once(decoy, "listening");
		const said = await failure(m).finally(() => decoy.close());
		assert.match(said, new RegExp(`port ${m.port} .* in use.*TOYON_PORT`));
		await start(m);
	});

test("a daemon that stops gives up its port before its lock", async (t) => {
	const m = await machine(t);
	const pid = await start(m);
	const engine = await child(pid, "toyond: engine");
	const refused = () =>
		dial(m).then(
			({ socket }) => void socket.destroy(),
			(error) => error.code === "ECONNREFUSED",
		);

	process.kill(engine, "SIGSTOP");
	process.kill(pid, "SIGTERM");
	await until(refused);
	assert.ok(isAlive(engine) && isAlive(pid));
	process.kill(engine, "SIGCONT");
});

test("a start waits for a port that is about to be free", async (t) => {
	const m = await machine(t);
	const busyAtFirst = "inject=bind:error=EADDRINUSE:when=1..5";
	const daemon = m.start(["strace", "-e", busyAtFirst, toyond, "-d"], {
		stdio: "ignore",
	});
	const answers = () => m.api("GET", "/status").catch(() => null);

	await until(async () => daemon.exitCode !== null || (await answers()));
	assert.equal(daemon.exitCode, null);
	await m.ok("stop");
});

test("a machine without IPv6 is fine", async (t) => {
	const m = await machine(t);
	const ip = async (verb) =>
		succeeded(await run(["ip", "address", verb, "::1", "dev", "lo"]), "ip");

	await ip("del");
	await start(m).finally(() => ip("add"));
	assert.equal((await m.api("GET", "/status")).status, 200);
});

test("a child that cannot start is named, and nothing stays", async (t) => {
	const m = await machine(t);
	const copy = `${m.dir}/bin/toyond`;

	fs.cpSync(toyond, copy);
	fs.cpSync(libexec, `${m.dir}/libexec/toyon`, {
		recursive: true,
		filter: (file) => !file.endsWith("toyon-front"),
	});
	assert.match(await failure(m, {}, copy), /toyon-front: No such file/);
	assert.deepEqual(toyonProcesses(), []);
});

test("to be stopped before every child is ready is no failure", async (t) => {
	const m = await machine(t);
	const copy = `${m.dir}/bin/toyond`;

	fs.cpSync(toyond, copy);
	fs.cpSync(libexec, `${m.dir}/libexec/toyon`, { recursive: true });
	await m.write(
		`${m.dir}/libexec/toyon/toyon-front`,
		`#!/bin/sh\n: >${m.dir}/slow; exec /bin/cat <&3`,
	);
	const daemon = m.start([copy, "-d"]);

	await until(() => fs.existsSync(`${m.dir}/slow`));
	daemon.kill();
	assert.deepEqual(await once(daemon, "exit"), [0, null]);
});

test("without Landlock it refuses to run, and says why", async (t) => {
	const m = await machine(t);
	const { code, stderr } = await m.run([fixture("no_landlock"), toyond]);

	assert.equal(code, 1);
	assert.match(stderr, /no Landlock.*5\.13/);
	assert.deepEqual(toyonProcesses(), []);
});
