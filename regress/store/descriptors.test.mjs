// A process of the daemon's that has no descriptors left.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { child, dial, isAlive, proc, start } from "../daemon/support.mjs";
import { said, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, run, succeeded, until } from "../lib/machine.mjs";
import { read, refused, sh } from "./support.mjs";

const CAUSE = /too many open files/i;

// As root, so that the processes' descriptors can be counted.
const m = await machine(null, { root: true });
after(() => m.close());
await scriptedAgent(m);

const { id } = await m.worktree(await m.repo(), "--agent", "scripted");
const parent = await start(m);

const limit = async (pid, count) =>
	succeeded(await run(["prlimit", "-p", pid, `--nofile=${count}:`]), "prlimit");
const highest = (pid) => Math.max(...readdirSync(`/proc/${pid}/fd`));
const log = () => read(`${m.toyonHome}/daemon.log`);

// One that spins never sleeps.
async function assertRests(pid) {
	const naps = () =>
		Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(proc(pid, "status"))[1]);
	const before = naps();

	await until(() => naps() > before + 1, "it to sleep");
}

async function whileShort(pid, count, action) {
	const [, usual] = /open files\s+(\d+)/.exec(proc(pid, "limits"));

	await limit(pid, count);
	try {
		return await action();
	} finally {
		await limit(pid, usual);
		assert.ok(isAlive(pid));
	}
}

test("the engine turns a client away, and says why", async () => {
	const pid = await child(parent, "toyond: engine");

	await whileShort(pid, highest(pid) + 1, () => refused(m, ["ls"], CAUSE));
	await m.ok("ls");
});

test("so does the front, when connections have taken all", async () => {
	const pid = await child(parent, "toyond: front");

	await whileShort(pid, 64, async () => {
		const lines = [];

		while (lines.length < 64) lines.push(await dial(m));
		assert.match(await lines.at(-1).closed, CAUSE);
		for (const { socket } of lines) socket.destroy();
		await until(async () => (await m.api("GET", "/status")).status === 200);
	});
});

test("the dispatcher fails the job", async () => {
	const pid = await child(parent, "toyon-sandboxd");

	await whileShort(pid, 8, () => refused(m, ["diff", id], CAUSE));
	await m.ok("diff", id);
});

// A descriptor that the kernel dropped would end the channel for good.
for (const [name, work] of [
	["toyond: egress", () => sh(m, id, "true")],
	["toyond", async () => assert.match(said(await turn(m, id, "a")), /Heard/)],
])
	test(`a message to ${name} waits until there is room for it`, async () => {
		await m.ok("restart");
		const top = await start(m);
		const pid = name === "toyond" ? top : await child(top, name);
		const from = (await log()).length;

		const [pending] = await whileShort(pid, 3, async () => {
			const started = work();

			await until(async () => CAUSE.test((await log()).slice(from)));
			await assertRests(pid);
			return [started];
		});
		await pending;
	});
