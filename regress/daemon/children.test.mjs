// The daemon's processes: each comes back when killed, and all go together.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { libexec, machine, until } from "../lib/machine.mjs";
import {
	CHILDREN,
	child,
	childrenOf,
	dial,
	family,
	head,
	isAlive,
	proc,
	start,
	statuses,
	toyond,
	wakeChat,
} from "./support.mjs";

const answers = (m) =>
	m.api("GET", "/status").then(
		({ status }) => status === 200,
		() => false,
	);
const allGone = (pids) => until(() => !pids.some(isAlive), "all to go");

test("each child is restarted, and works with the others again", async (t) => {
	const m = await machine(t);
	const parent = await start(m);
	const repo = await m.repo();

	for (const name of CHILDREN) {
		const before = childrenOf(parent);
		const old = await child(parent, name);

		process.kill(old, "SIGKILL");
		await child(parent, name, old);
		await until(() => answers(m));

		// This takes every child, and every channel between them.
		const { id } = await m.worktree(repo);
		assert.equal((await m.sh(id, "echo again")).stdout, "again\n", name);
		assert.deepEqual(
			before.filter((pid) => !isAlive(pid)),
			[old],
		);
	}
});

test("a request that the engine takes to its death gets a 503", async (t) => {
	const m = await machine(t);
	const parent = await start(m);
	const engine = await child(parent, "toyond: engine");
	const front = await child(parent, "toyond: front");
	const line = await dial(m);

	process.kill(engine, "SIGSTOP");
	line.socket.write(
		head(
			"GET /api/v1/status",
			"Host: localhost",
			`Authorization: Bearer ${await m.token()}`,
			"Connection: close",
		),
	);

	// The front has got to it, if it has answered one that came later.
	await m.api("GET", "/status", { headers: { authorization: null } });
	process.kill(engine, "SIGKILL");
	assert.deepEqual(statuses(await line.closed), [503]);
	await until(() => answers(m));
	assert.ok(isAlive(front));
});

test("a chat goes with its engine", async (t) => {
	const m = await machine(t);
	const parent = await start(m);

	await wakeChat(m, parent);
	const chat = await child(parent, "toyond: chat");

	// Stopped, it cannot notice for itself.
	process.kill(chat, "SIGSTOP");
	process.kill(await child(parent, "toyond: engine"), "SIGKILL");
	await allGone([chat]);
});

test("a child in a crash loop is retried ever more slowly", async (t) => {
	const m = await machine(t);
	const front = `${m.dir}/libexec/toyon/toyon-front`;
	const log = () => fs.readFileSync(`${m.toyonHome}/daemon.log`, "utf8");

	fs.cpSync(toyond, `${m.dir}/bin/toyond`);
	fs.cpSync(libexec, `${m.dir}/libexec/toyon`, { recursive: true });
	assert.equal((await m.run([`${m.dir}/bin/toyond`])).code, 0);
	const pid = await child((await m.json("status")).pid, "toyond: front");

	fs.renameSync(front, `${front}.away`);
	const began = performance.now();
	process.kill(pid, "SIGKILL");
	await until(() => log().match(/cannot run/g)?.length >= 5);
	assert.ok(performance.now() - began >= 1400);

	fs.renameSync(`${front}.away`, front);
	assert.ok(await answers(m));
});

test("stop returns when all have gone, the stuck ones too", async (t) => {
	const m = await machine(t);
	const parent = await start(m);

	await wakeChat(m, parent);
	const descendants = family(parent).slice(1);

	process.kill(await child(parent, "toyon-sandboxd"), "SIGSTOP");
	await m.ok("stop");
	assert.deepEqual(descendants.filter(isAlive), []);
	await allGone([parent]);
});

test("all go when the parent is killed, and it can start again", async (t) => {
	const m = await machine(t);
	const parent = await start(m);

	await wakeChat(m, parent);
	const all = family(parent);

	process.kill(await child(parent, "toyond: engine"), "SIGSTOP");
	process.kill(parent, "SIGKILL");
	await allGone(all);
	assert.notEqual(await start(m), parent);
});

for (const signal of ["SIGINT", "SIGTERM"])
	test(`toyond -d stays in the foreground until ${signal}`, async (t) => {
		const m = await machine(t);
		const daemon = m.start([toyond, "-d"]);

		await until(() => answers(m));
		assert.equal((await m.json("status")).pid, daemon.pid);
		const all = family(daemon.pid);

		daemon.kill(signal);
		assert.deepEqual(await once(daemon, "exit"), [0, null]);
		assert.deepEqual(all.filter(isAlive), []);
	});

test("an idle daemon waits with no timer", async (t) => {
	const m = await machine(t, { root: true });
	const parent = await start(m);

	// The fourth argument of epoll_wait is its time-out.
	assert.ok(await answers(m));
	for (const pid of family(parent))
		await until(() => /^(\S+ ){4}0xf{8,} /.test(proc(pid, "syscall")));
});
