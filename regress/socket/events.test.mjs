// What /events says, and when.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { family, nameOf, start } from "../daemon/support.mjs";
import { script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, succeeded } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";

const m = await machine();
await scriptedAgent(m);
await start(m);

const settings = JSON.stringify({ run: { web: "sleep 1d" } });
const repo = await m.repo({
	files: { "a.txt": "a\n", "toyon.json": settings },
});
const w = await m.worktree(repo, "--agent", "scripted");
const socket = await connect(null, m);
const events = socket.open("/events");
const at = (path) => `/worktrees/${w.id}${path}`;

after(() => {
	socket.close();
	return m.close();
});

async function call(method, path, body) {
	const reply = await m.api(method, path, { body });

	assert.equal(reply.status, 200, JSON.stringify(reply.body));
	return reply.body;
}

// The first event that passes the test, of those that follow the action's start.
async function upon(action, passes) {
	const from = events.lines.length;

	await action();
	return events.line(passes, from);
}

const stale =
	(name, id = w.id) =>
	({ topic, worktree }) =>
		topic === name && worktree === id;
const becomes =
	(passes) =>
	({ type, worktree }) =>
		type === "worktree" && passes(worktree);
const changed = (files, added) =>
	becomes(({ changes: c }) => c?.files === files && c.added === added);

test("it starts with the worktrees and the cards", async () => {
	await events.until(({ lines }) => lines.length >= 2);
	assert.deepEqual(events.lines.slice(0, 2), [
		{ type: "worktrees", worktrees: [await call("GET", at(""))] },
		{ type: "cards", cards: [] },
	]);
	assert.equal(w.changes, null);
	assert.equal(w.updated, w.created);
});

test("a card is told, with the state that it brings", async () => {
	await m.ok("mode", w.id, "ask");
	const { cards } = await upon(
		() => m.ok("send", w.id, script({ run: "true" })),
		(event) => event.cards?.length === 1,
	);

	assert.deepEqual(cards, await call("GET", "/cards"));
	await events.line(becomes(({ state }) => state === "waiting"));
	await upon(
		() => m.ok("answer", cards[0].id, "allow"),
		(event) => event.cards?.length === 0,
	);
	assert.ok((await call("GET", at("/wait"))).updated > w.updated);
	await upon(
		() => m.ok("mode", w.id, "auto"),
		becomes(({ mode }) => mode === "auto"),
	);
	await events.line(stale("offers"));
});

test("the figures follow a turn while it runs", async () => {
	const steps = [
		{ write: `${w.path}/b.txt`, text: "1\n2\n" },
		{ until: "a.txt.go" },
		{ run: "rm a.txt.go; echo 3 >> b.txt" },
		{ hang: true },
	];
	const from = events.lines.length;

	await m.ok("send", w.id, script(...steps));
	const { worktree } = await events.line(changed(1, 2), from);
	assert.equal(worktree.state, "working");
	await events.line(stale("changes"), events.lines.findIndex(changed(1, 2)));

	await upon(() => m.write(`${w.path}/a.txt.go`, ""), changed(1, 3));
	await m.ok("cancel", w.id);
	await m.ok("wait", w.id);
});

test("and a save, a rewind, a commit and a landing", async () => {
	const save = () => call("PUT", at("/file"), { path: "c.txt", text: "c\n" });

	await upon(save, changed(2, 4));
	await upon(() => m.ok("rewind", w.id, "2"), changed(0, 0));
	await upon(save, changed(1, 1));
	await upon(() => m.ok("commit", w.id), stale("changes"));
	await upon(() => m.ok("land", w.id), changed(0, 0));
});

test("a shell's exit is news", async () => {
	const { id } = await m.worktree(repo, "--agent", "scripted");
	const terminals = `/worktrees/${id}/terminals`;
	const topic = stale("terminals", id);

	await upon(() => call("POST", terminals), topic);
	await upon(
		() => call("POST", `${terminals}/1/input`, { text: "exit\r" }),
		topic,
	);
	assert.equal((await call("GET", terminals))[0].exit, 0);
	await m.ok("rm", id);
});

test("each topic goes stale with what changes it", async () => {
	const comment = { path: "a.txt", line: 1, text: "Why?" };
	const rule = { kind: "host", value: "example.test" };
	const key = { key: "made-up-key" };
	const other = { path: await m.repo() };

	for (const [topic, method, path, body] of [
		[stale("comments"), "POST", at("/comments"), comment],
		[stale("terminals"), "POST", at("/terminals")],
		[stale("terminals"), "DELETE", at("/terminals/1")],
		[stale("walls"), "POST", "/rules", { ...rule, worktree: w.id }],
		[stale("walls"), "POST", "/rules", { ...rule, project: repo }],
		[stale("servers"), "POST", at("/open")],
		[stale("projects", null), "POST", "/projects", other],
		[stale("agents", null), "POST", "/agents/claude/key", key],
	])
		await upon(() => call(method, path, body), topic);
	await upon(
		() => m.sh(w.id, "curl -sm 9 http://refused.test"),
		stale("walls"),
	);
});

test("an agent is signed in by a key or a saved login", async () => {
	const signedIn = async () =>
		(await m.json("agents")).filter((a) => a.signedIn).map(({ id }) => id);

	await m.write(`${m.toyonHome}/logins/codex/auth.json`, "{}");
	assert.deepEqual(await signedIn(), ["claude", "scripted"]);
	await m.write(`${m.toyonHome}/logins/codex/auth.json`, '{"made":"up"}');
	await m.ok("logout", "claude");
	assert.deepEqual(await signedIn(), ["codex", "scripted"]);
});

test("asking again makes nothing stale", async (t) => {
	const lists = ["changes", "commits", "checkpoints", "files", "servers"];
	const ask = async () => {
		for (const list of [...lists, "terminals", "walls", "comments", "offers"])
			await call("GET", at(`/${list}`));
		for (const list of ["/projects", "/agents"]) await call("GET", list);
	};

	await m.ok("sleep", w.id);
	await ask();
	await m.ok("wait", w.id);
	const fresh = (await connect(t, m)).open("/events");
	await fresh.line(({ type }) => type === "cards");
	await ask();
	await call("DELETE", at("/comments/1"));
	await fresh.line(stale("comments"));
	assert.deepEqual(
		fresh.lines.slice(2).map(({ type, topic }) => topic ?? type),
		["worktree", "comments"],
	);
});

test("a worktree is told from its making to its removal", async (t) => {
	const { id } = await m.worktree(repo);
	const is = (state) => becomes((one) => one.id === id && one.state === state);

	await events.line(is("idle"));
	await upon(() => m.ok("archive", id), is("archived"));
	const { worktrees } = await (await connect(t, m))
		.open("/events")
		.line(Boolean);
	assert.ok(!worktrees.some((one) => one.id === id));
	await upon(
		() => m.ok("rm", id),
		(event) => event.type === "removed" && event.id === id,
	);
});

test("the figures outlast a restart, and listing wakes nothing", async (t) => {
	await turn(m, w.id, script({ write: `${w.path}/d.txt` }));
	const before = await call("GET", at(""));

	succeeded(await m.ctl(["restart"]), "restart");
	const { worktrees } = await (await connect(t, m))
		.open("/events")
		.line(Boolean);
	const running = family(await start(m)).map(nameOf);

	assert.deepEqual([before.changes.files, before.changes.added], [1, 1]);
	assert.deepEqual(worktrees, [before]);
	assert.ok(!running.some((name) => /bwrap|worker/.test(name)), `${running}`);
});
