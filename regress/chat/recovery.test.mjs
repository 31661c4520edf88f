// A chat outlives its processes, a torn file and a full disk.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import {
	only,
	said,
	script,
	scriptedAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, run, succeeded, until } from "../lib/machine.mjs";

const m = await machine();
const chats = `${m.toyonHome}/chats`;

await scriptedAgent(m);
await fs.mkdir(chats);
succeeded(await run(["mount", "-t", "tmpfs", "-o", "size=1m", "small", chats]));
after(async () => {
	await run(["umount", "-l", chats]);
	await m.close();
});

const repo = await m.repo();
const { id, transcript } = await m.worktree(repo, "--agent", "scripted");

async function kill(name) {
	const { pid } = await m.json("status");
	const found = await run(["pgrep", "-P", String(pid), "-x", name]);

	process.kill(Number(succeeded(found, `finding ${name}`)), "SIGKILL");
}

async function whileStopped(action) {
	await m.ok("stop");
	await action();
	await m.ok("start");
}

async function stored() {
	const text = await fs.readFile(transcript, "utf8");

	assert.ok(text.endsWith("\n"));
	return text.trimEnd().split("\n").map(JSON.parse);
}

for (const [what, action] of [
	["the chat process is killed", () => kill("toyon-chat")],
	["the engine is killed", () => kill("toyon-engine")],
	["the daemon is restarted", () => m.ok("restart")],
])
	test(`when ${what}, the turn ends and the queue goes on`, async () => {
		const before = (await m.events(id)).length;

		await m.ok("send", id, script({ until: "never" }));
		await m.ok("send", id, script({ say: `Before ${what}` }, { hang: true }));
		await m.ok("send", id, "queued early");
		await until(async () =>
			only((await m.events(id)).slice(before), "turn_start").at(0),
		);
		await m.ok("cancel", id);
		await untilSaid(m, id, `Before ${what}`);
		await m.ok("send", id, "queued late");

		await action();
		await until(async () => (await m.ctl(["wait", id])).code === 0);

		const rows = (await m.events(id)).slice(before);
		assert.deepEqual(
			only(rows, "turn_end").map(({ reason }) => reason),
			["cancelled", "interrupted", "end_turn", "end_turn"],
		);
		assert.equal(
			said(rows),
			`Before ${what}Heard: queued earlyHeard: queued late`,
		);
		assert.match(said(rows, "note"), /cut off/);
		assert.doesNotMatch(said(rows, "note"), /afresh/);
	});

test("a failure is still known after a restart", async () => {
	await turn(m, id, script({ fail: "overloaded" }));
	await m.ok("restart");

	const { code, stderr } = await m.ctl(["wait", id]);
	assert.equal(code, 1);
	assert.match(stderr, /overloaded/);
});

test("a torn last line is dropped", async () => {
	const before = await stored();
	const torn = `{"seq":999,"type":"user","text":"${"x".repeat(40_000)}`;

	await whileStopped(() => fs.appendFile(transcript, torn));
	assert.deepEqual(await m.events(id), before);
	assert.equal(said(await turn(m, id, "after")), "Heard: after");

	const events = await stored();
	assert.deepEqual(events.slice(0, before.length), before);
	assert.equal(events[before.length].seq, before.length + 1);
});

test("a full disk refuses the message and leaves no half line", async () => {
	const before = await stored();
	const message = "m".repeat(20_000);
	const filling = fs.writeFile(`${chats}/filler`, Buffer.alloc(2 << 20));

	await assert.rejects(filling, { code: "ENOSPC" });
	const { code, stderr } = await m.ctl(["send", id, message]);
	assert.equal(code, 1);
	assert.match(stderr, /No space left/);
	assert.deepEqual(await stored(), before);

	await fs.rm(`${chats}/filler`);
	assert.equal(said(await turn(m, id, message)), `Heard: ${message}`);
});

test("a chat from a newer Toyon is left as it is", async () => {
	const old = await fs.readFile(transcript, "utf8");
	const newer = old.replace('{"version":1,', '{"version":2,');

	await whileStopped(() => fs.writeFile(transcript, newer));
	const { code, stderr } = await m.ctl(["send", id, "hello"]);
	assert.equal(code, 1);
	assert.match(stderr, /newer Toyon/);
	assert.equal(await fs.readFile(transcript, "utf8"), newer);
});
