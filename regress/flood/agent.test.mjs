// An agent that floods or stalls costs its own turn, and nothing else.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { after, test } from "node:test";
import { only, said, turn, untilSaid } from "../lib/agents.mjs";
import { machine, sanitized, unlessSanitized, until } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import {
	act,
	assertPeaks,
	lastRows,
	MB,
	megabytes,
	processes,
	rogueAgent,
} from "./support.mjs";

const m = await machine();

after(() => m.close());
await rogueAgent(m);

const repo = await m.repo();
const worktree = (...args) => m.worktree(repo, "--agent", "rogue", ...args);
const noisy = await worktree();
const calm = await worktree();

// This one takes the whole of its grace to end, so the others go on meanwhile.
const stalled = await worktree("--mode", "ask");
await m.ok("send", stalled.id, "half");
await untilSaid(m, stalled.id, "Stalling.");
const cancelling = m.ok("cancel", stalled.id);

const assertCalm = async () =>
	assert.equal(said(await turn(m, calm.id, "hello")), "Hello.");

async function assertEnded(id, text, why) {
	const end = await act(m, id, text);

	assert.equal(end.reason, "failed");
	assert.match(end.error, why);
}

test("floods of pieces, calls, requests and errors pass in flat memory", async (t) => {
	const tab = await connect(t, m);

	tab.open(`/worktrees/${noisy.id}/chat`);
	tab.open("/events");
	tab.tcp.pause();
	for (const flood of [
		"pieces 30000 1000",
		"calls 10000",
		"requests 5000",
		"errors 100",
	]) {
		const [end] = await Promise.all([act(m, noisy.id, flood), assertCalm()]);

		assert.equal(end.reason, "end_turn", flood);
	}
	assertPeaks();
});

test("an agent is read no faster than the engine keeps up", async () => {
	const [engine] = processes(/^toyon-engine$/);
	const size = () => fs.statSync(noisy.transcript).size;
	const before = size();
	let last,
		still = 0;

	await m.ok("send", noisy.id, "calls 500000");
	await until(() => size() > before + 1000);
	process.kill(Number(engine.pid), "SIGSTOP");
	try {
		const stopped = size();

		await until(() => {
			still = size() === last ? still + 1 : 0;
			last = size();
			return still === 8;
		}, "the transcript to stop growing");
		assert.ok(last - stopped < MB, `it grew by ${last - stopped} bytes`);
		assertPeaks();
	} finally {
		process.kill(Number(engine.pid), "SIGCONT");
	}
	await until(() => size() > last);
	await m.ok("sleep", noisy.id);
	await m.ctl(["wait", noisy.id]);
});

test("invalid UTF-8 is replaced, and the rest is kept", async () => {
	assert.match(said(await turn(m, calm.id, "garbled")), /^a\ufffd+b\ufffd+$/);
});

test("one turn cannot fill the disk, and the next starts afresh", async () => {
	const before = fs.statSync(noisy.transcript).size;

	await assertEnded(noisy.id, "pieces 300 1000000", /over 128 MB to the chat/);
	assert.ok(fs.statSync(noisy.transcript).size - before < 130 * MB);
	assert.equal((await act(m, noisy.id, "hello")).reason, "end_turn");
	assertPeaks();
});

test("a stalled agent with half a line out is ended by a cancel", async () => {
	await cancelling;
	assert.equal((await lastRows(m, stalled.id)).at(-1).reason, "cancelled");
});

test("an agent cannot keep the engine writing cards and offers", async () => {
	const tooOften = /over 200 times/;

	assert.equal((await act(m, calm.id, "offers 20")).reason, "end_turn");
	await assertEnded(noisy.id, "offers 5000", tooOften);
	await m.ok("send", stalled.id, "withdrawals 5000");
	await until(async () =>
		tooOften.test((await m.json("show", stalled.id)).error),
	);
	assertPeaks();
});

test("a line of 100 MB is refused, and its memory given back", async () => {
	await assertEnded(noisy.id, "line 100", /over 64 MB/);
	assertPeaks({ "toyon-chat": 100 });
});

test("an agent that reads nothing is ended", async () => {
	await assertEnded(noisy.id, "deaf 40", /does not read/);
	assertPeaks({ "toyon-chat": 100 });
});

test("JSON that swells when parsed is refused unparsed", async () => {
	assert.equal((await act(m, noisy.id, "values 10000")).reason, "end_turn");
	await assertEnded(noisy.id, "values 1500000", /a million values/);
	assertPeaks({ "toyon-chat": 100 });
});

test("a 10 MB result and a 20 MB picture work, by every way in", async (t) => {
	const picture = Buffer.concat([
		Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
		randomBytes(20 * MB),
	]);
	const route = `/worktrees/${calm.id}`;
	const offset = fs.statSync(calm.transcript).size;
	const chat = (await connect(t, m)).open(`${route}/chat`, { offset });
	const file = await m.write("large.png", picture);
	const upload = await fetch(
		`http://127.0.0.1:${m.port}/api/v1/attachments?name=large.png`,
		{
			method: "POST",
			headers: { authorization: `Bearer ${await m.token()}` },
			body: picture,
		},
	);
	const body = { text: "pictures", attachments: [(await upload.json()).id] };

	await act(m, calm.id, "pictures", "--attach", file);
	await m.api("POST", `${route}/messages`, { body });
	const rows = await turn(m, calm.id, `result ${10 * MB}`);
	const { output } = await chat.line(({ type }) => type === "tool");

	assert.equal(said(chat.lines), String(picture.length).repeat(2));
	assert.match(output, /^r{63}\n.*\[10420224 more bytes\]$/s);
	assert.equal(only(rows, "tool")[0].output, output);
	for (const { pid, name } of processes(/^toyon-/))
		if (!sanitized)
			await until(() => megabytes(pid, "RssAnon") < 10, `${name} to shrink`);
});

test(
	"calls that never end cannot add up without bound",
	unlessSanitized("libc does not see its heap"),
	async () => {
		await assertEnded(noisy.id, "hoard 12", /over 256 MB of calls/);
		await assertCalm();
	},
);

test("notes about git stop at 200, until the next message", async () => {
	const { id } = await worktree();
	const notes = async () => only(await m.events(id), "note").length;
	const merge = async (count) => {
		for (let n = 0; n < count; n++)
			await m.write(`${repo}/.claude/rules/${count}-${n}.md`, "A rule.\n");
		await m.git(repo, "add", "-A");
		await m.git(repo, "commit", "-qm", "Add rules");
		const tip = await m.git(repo, "rev-parse", "main");

		await until(async () => (await m.sh(id, `git merge -q ${tip}`)).code === 0);
	};

	await merge(205);
	await until(async () => /left out/.test(said(await m.events(id), "note")));
	assert.equal(await notes(), 201);
	await act(m, id, "hello");
	await merge(1);
	await until(async () => (await notes()) === 202);
});
