// Messages, turns and what the transcript keeps of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { only, said, script, turn, untilSaid } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";

const m = await scriptedMachine();
const repo = await m.repo();
const { id, path } = await m.worktree(repo, "--agent", "scripted");

const reasons = (events) => only(events, "turn_end").map((e) => e.reason);
const state = async () => (await m.json("show", id)).state;

async function eventsOf(action) {
	const before = (await m.events(id)).length;

	await action();
	await m.ctl(["wait", id]);
	return (await m.events(id)).slice(before);
}

test("a turn leaves a row for each thing that the agent did", async () => {
	const file = `${path}/a.txt`;
	const rows = await turn(
		m,
		id,
		script(
			{ think: "Hm." },
			{ write: file, text: "one\n" },
			{ run: "cat a.txt" },
			{ say: "There." },
		),
	);
	const [write, , run, ran] = only(rows, "tool");

	assert.deepEqual(
		rows.map(({ type }) => type).join(" "),
		"user turn_start thought tool tool tool tool agent turn_end",
	);
	assert.deepEqual(write.diffs, [{ path: file, old: null, new: "one\n" }]);
	assert.equal(run.command, "cat a.txt");
	assert.deepEqual(
		[ran.id, ran.title, ran.kind, ran.status, ran.output],
		[run.id, "cat a.txt", "execute", "completed", "one\n"],
	);
	assert.deepEqual(reasons(rows), ["end_turn"]);

	const events = await m.events(id);
	assert.equal(events[0].version, 1);
	for (const [i, { seq, time }] of events.entries()) {
		assert.equal(seq, i + 1);
		assert.equal(new Date(time).toISOString(), time);
	}
});

test("messages sent during a turn wait, and go in order", async () => {
	const rows = await eventsOf(async () => {
		await m.ok("send", id, script({ until: "go" }));
		await m.ok("send", id, "second");
		await m.ok("send", id, "third");
		assert.equal(await state(), "working");
		assert.doesNotMatch(said(await m.events(id)), /second/);
		await m.write(`${path}/go`, "");
	});

	assert.equal(said(rows), "Heard: secondHeard: third");
	assert.deepEqual(
		only(rows, "turn_end").map(({ message }) => message),
		only(rows, "user").map(({ seq }) => seq),
	);
});

test("cancel ends the turn, and the queue goes on", async () => {
	const rows = await eventsOf(async () => {
		await m.ok("send", id, script({ say: "Busy." }, { hang: true }));
		await m.ok("send", id, "next");
		await untilSaid(m, id, "Busy.");
		await m.ok("cancel", id);
	});

	assert.deepEqual(reasons(rows), ["cancelled", "end_turn"]);
	assert.deepEqual(only(rows, "note"), []);
	assert.deepEqual(await eventsOf(() => m.ok("cancel", id)), []);
});

test("an agent that ignores a cancel is ended, and later resumed", async () => {
	const rows = await eventsOf(async () => {
		await m.ok("send", id, script({ say: "La la." }, { deaf: true }));
		await untilSaid(m, id, "La la.");
		await m.ok("cancel", id);
	});
	assert.deepEqual(reasons(rows), ["cancelled"]);
	assert.match(said(rows, "note"), /did not stop when asked/);
	assert.equal(await state(), "idle");

	const next = await turn(m, id, script({ recall: true }));
	const sent = only(await m.events(id), "user").length;
	assert.equal(said(next), `${sent} messages\n`);
});

test("a crash fails the turn with the agent's last words", async () => {
	const call = { sessionUpdate: "tool_call", toolCallId: "t", title: "Cut" };
	const rows = await turn(
		m,
		id,
		script({ update: call }, { exit: 3, stderr: "out of cheese\n" }),
	);

	assert.match(said(rows, "error"), /out of cheese/);
	assert.equal(only(rows, "tool").at(-1).status, "failed");
	assert.deepEqual(reasons(rows), ["failed"]);
	assert.equal((await m.ctl(["wait", id])).code, 1);

	assert.equal(said(await turn(m, id, "again")), "Heard: again");
	assert.equal(await state(), "idle");
});

test("an error from the agent fails the turn", async () => {
	const rows = await turn(m, id, script({ fail: "overloaded" }));

	assert.equal(said(rows, "error"), "overloaded");
	assert.equal(await state(), "failed");
});

test("broken text and stray output do no harm", async () => {
	const piece = JSON.stringify({
		jsonrpc: "2.0",
		method: "session/update",
		params: {
			sessionId: "$SESSION",
			update: {
				sessionUpdate: "agent_message_chunk",
				content: { type: "text", text: "c\xffd" },
			},
		},
	});
	const rows = await turn(
		m,
		id,
		script(
			{ say: "a\ud83db\0" },
			{ raw: `Welcome!\n\n[1]\n{"id":99}\n${piece}\r\n` },
			{ raw: `${piece.replace("$SESSION", "another")}\n` },
			{ update: { sessionUpdate: "something_new" } },
			{ update: { sessionUpdate: "tool_call", toolCallId: 7 } },
			{ say: "😀" },
		),
	);

	assert.equal(said(rows), "a\ufffdb\ufffdc\ufffdd😀");
	assert.deepEqual(reasons(rows), ["end_turn"]);
});

test("the agent is given no files and no terminal", async () => {
	const rows = await turn(
		m,
		id,
		script(
			{ request: "fs/write_text_file", params: { path: `${path}/x` } },
			{ request: "terminal/create", params: { command: "true" } },
		),
	);

	assert.equal(said(rows), "-32601\n-32601\n");
});

test("long messages pass both ways, and a long output is cut", async () => {
	const long = "é".repeat(400_000);
	assert.equal(said(await turn(m, id, long)), `Heard: ${long}`);

	const rows = await turn(m, id, script({ run: "seq 100000" }));
	const { output } = only(rows, "tool").at(-1);
	assert.match(output, /^1\n2\n.*\n\[\d+ more bytes\]$/s);
	assert.ok(output.length < 70_000);
});

const LINES = Array.from({ length: 200 }, (_, i) => `é ${i}\n`);
const printed = (count) => LINES.slice(0, count).join("");

for (const [how, report] of Object.entries({
	"in pieces": (data) => ({ _meta: { terminal_output_delta: { data } } }),
	"whole each time": (_, i) => ({
		content: [
			{ type: "content", content: { type: "text", text: printed(i + 1) } },
		],
	}),
}))
	test(`output that comes ${how} is shown, in few rows`, async () => {
		const steps = [...LINES.map(report), { status: "completed" }].map(
			(news) => ({
				update: { sessionUpdate: "tool_call_update", toolCallId: how, ...news },
			}),
		);
		const rows = only(await turn(m, id, script(...steps)), "tool");

		assert.equal(rows[0].output, LINES[0]);
		assert.equal(rows.at(-1).output, printed(LINES.length));
		assert.ok(rows.length < 12, `${rows.length} rows`);
	});

for (const [what, step, complaint] of [
	["a line with no end", { raw: "x", times: 100_000_000 }, /over 64 MB/],
	["a torn message", { raw: '{"jsonrpc":"2.0","id":\n' }, /not JSON/],
])
	test(`${what} fails the turn and hangs nothing`, async () => {
		const rows = await turn(m, id, script(step, { hang: true }));

		assert.match(said(rows, "error"), complaint);
		assert.deepEqual(reasons(rows), ["failed"]);
	});

test("a new path rule cuts the turn off but keeps the chat", async () => {
	const note = await m.write("notes/a.txt", "let in\n");
	const read = script({ run: `cat ${note}` }, { recall: true });

	assert.equal(only(await turn(m, id, read), "tool").at(-1).status, "failed");
	const rows = await eventsOf(async () => {
		await m.ok("send", id, script({ say: "Stuck." }, { hang: true }));
		await untilSaid(m, id, "Stuck.");
		await m.ok("allow", "--worktree", id, "read", `${m.home}/notes`);
	});
	assert.deepEqual(reasons(rows), ["interrupted"]);
	assert.equal(await state(), "idle");

	const next = await turn(m, id, read);
	const sent = only(await m.events(id), "user").length;
	assert.equal(only(next, "tool").at(-1).output, "let in\n");
	assert.equal(said(next), `${sent} messages\n`);
});
