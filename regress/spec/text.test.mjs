// Text from agents and repositories stays text, wherever it is shown or stored.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { configure, read } from "../git/repo.mjs";
import { said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { bin, machine, root, until } from "../lib/machine.mjs";
import { onTerminal, quoted } from "../lib/terminal.mjs";

// A window's title, a colour, a C1 control, two turns of direction, a return.
const STEERING = "\x1b]0;x\x07\x1b[31m\x9b2J\u202e\u2066\b\rx";
const STEERS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u;
const hostile = (source) => `<${source}>${STEERING}`;
const print = (source) => `printf '%s\\n' ${quoted([hostile(source)])}`;

// What git takes in a branch's name, and a file's name that reads as an option.
const BASE = "base\x9b2J\u202e;$(x)";
const FILE = `-${hostile("file")}`;

const m = await machine();
after(() => m.close());
await scriptedAgent(m, { name: hostile("name") });
await m.write(
	"bin/gh",
	`#!/bin/sh\nexec '${process.execPath}' '${root}/regress/fixtures/gh.mjs' "$@"`,
	{ mode: 0o755 },
);
await m.write("gh.json", '{ "calls": [], "pulls": [] }');
m.env.PATH = `${m.home}/bin:${m.env.PATH}`;

const repo = await m.repo({
	name: "project\x1b[31m",
	branch: BASE,
	files: {
		".gitignore": "toyon.local.json\n",
		"toyon.json": JSON.stringify({
			run: { web: `${print("server")}; exec sleep 1d` },
			check: `${print("check")}; test -e fine`,
			[hostile("setting")]: true,
		}),
	},
});
await m.git(m.home, "clone", "-q", "--bare", repo, "remote.git");
await m.git(repo, "remote", "add", "origin", `${m.home}/remote.git`);

const { id, path } = await m.worktree(
	...[repo, "--agent", "scripted", "--title", hostile("title")],
);
const update = (sessionUpdate, more) => ({
	update: { sessionUpdate, ...more },
});
const AUTHOR = quoted([
	`${hostile("author").replace(/[<>]/g, "=")} <a@b.test>`,
]);

await m.ok("send", id, hostile("message"));
await turn(
	m,
	id,
	script(
		{ say: hostile("answer") },
		{ think: hostile("thought") },
		{ write: FILE, text: `${hostile("contents")}\n` },
		{ write: `/etc/${hostile("refusal")}` },
		{ run: print("tool") },
		{
			run: `git add -A; git commit -qm ${quoted([hostile("subject")])}
			git commit -q --allow-empty -m more --author ${AUTHOR}`,
		},
		update("plan", {
			entries: [
				{ content: hostile("todo"), status: "pending", priority: "low" },
			],
		}),
		update("available_commands_update", {
			availableCommands: [
				{ name: hostile("command"), description: hostile("purpose") },
			],
		}),
		update("config_option_update", {
			configOptions: [
				{
					...{ id: "model", name: "Model", type: "select" },
					currentValue: hostile("model"),
					options: [{ value: hostile("model"), name: hostile("label") }],
				},
			],
		}),
		{ fail: hostile("error") },
	),
);

// What each command must be seen to show, in the order in which they are run.
const COMMANDS = [
	[["open", "--no-browser", repo], "project^["],
	[["projects"], "project^[", "base<U+009B>"],
	[["settings", repo]],
	[["ls"], "<title>"],
	[["show", id], "<title>", "<error>"],
	[["wait", id], "<error>"],
	[
		["chat", id],
		"<message>",
		"<answer>",
		"<thought>",
		"<file>",
		"<refusal>",
		"<tool>",
		"<todo>",
	],
	[["search", "<answer>"], "<answer>"],
	[["model", id], "<model>"],
	[["commands", id], "<command>", "<purpose>"],
	[["agents"], "<name>"],
	[["ps", id], "<server>"],
	[["ps", id, "logs", "web"], "<server>"],
	[["diff", id], "<file>", "<contents>"],
	[["changes", id], "<file>"],
	[["log", id], "<subject>"],
	[["files", id], "<file>"],
	[["grep", id, "contents"], "<file>", "<contents>"],
	[["cat", id, "--", FILE], "<contents>"],
	[["comment", id, "--", `${FILE}:1`, "Why?"]],
	[["comments", id], "<file>"],
	[["checkpoints", id]],
	[["compare", id]],
	[["walls", id], "project^["],
	[["allow", "--worktree", id, "host", hostile("host")], "<host>"],
	[["mode", id]],
	[["check", id], "<check>"],
	[["sync", id], "base<U+009B>"],
	[["land", "--yes", id], "<file>", "<check>"],
	[["rm", id]],
	[["logs"]],
	[["complete", "--", "show", ""], "<title>"],
	[["complete", "--", "login", ""], "<name>"],
];

// These print nothing of an agent's or a repository's but through the errors and
// the rows above, or have their own test here.  exec and shell are a program's
// own streams.
const OTHERS = `new exec setup sleep archive restore close send cancel cards answer
	login logout shell forward rewind commit pr save revoke doctor remote pair token
	start stop restart status update service deploy uninstall version help`;

// With no TERM, Toyon sends no control character of its own.
async function shown(args) {
	const { screen } = await onTerminal(m, [`${bin}/toyonctl`, ...args]).ended;

	return screen.replaceAll("\r\n", "\n");
}

test("every command is accounted for", async () => {
	const known = [...COMMANDS.map(([[name]]) => name), ...OTHERS.split(/\s+/)];

	for (const line of (await m.ok("complete", "--", "")).split("\n"))
		assert.ok(known.includes(line.split("\t")[0]), line);
});

test("no command lets such text steer a terminal", async () => {
	await m.ok("ps", id);
	await until(() =>
		m.ok("ps", id, "logs", "web").then((s) => /<server>/.test(s)),
	);

	const faults = [];

	for (const [args, ...sources] of COMMANDS) {
		const text = await shown(args);
		const [name, ...rest] = args;
		const repeats = !/^(complete|comment|land|check|sync|rm)$/.test(name);
		const json = repeats ? await shown([name, "--json", ...rest]) : "";

		if (STEERS.test(text + json) || !sources.every((s) => text.includes(s)))
			faults.push([name, text]);
	}
	assert.deepEqual(faults, []);
	assert.doesNotMatch(await read(`${m.toyonHome}/daemon.log`), STEERS);
});

test("each command that a card offers gives that answer when pasted, and does no more", async () => {
	const words = ["-n", "true", "a'; touch pasted; '", "$(touch pasted)\\"];
	const form = { pick: { type: "string", enum: words } };
	const message = hostile("question");

	await m.ok("send", id, script(...words.map(() => ({ form, message }))));
	for (const [index, word] of words.entries()) {
		await until(async () => (await m.json("cards", id)).length === 1);
		const text = await shown(["cards", id]);
		const line = text.match(/toyonctl answer .*/g)[index];

		assert.doesNotMatch(text, STEERS);
		assert.equal((await m.run(["sh", "-c", `${bin}/${line}`])).code, 0);
		await until(async () =>
			said(await m.events(id)).includes(JSON.stringify({ pick: word })),
		);
	}
	await m.ok("wait", id);
	assert.equal((await m.run(["test", "-e", "pasted"])).code, 1);
});

test("an agent's messages stay apart, and what is not text is named", async () => {
	const piece = (messageId, content) =>
		update("agent_message_chunk", { messageId, content });
	const text = (text) => ({ type: "text", text });
	const steps = script(
		piece("1", text("See ")),
		piece("1", { type: "resource_link", name: "a", uri: "file:///a" }),
		piece("2", { type: "image", data: "", mimeType: "image/png" }),
		piece("2", { type: "resource", resource: { uri: "b:", text: "b" } }),
	);

	assert.equal(said(await turn(m, id, steps)), "See file:///a\n\n[a picture]b");
});

test("nor does it steer from a branch's name, a commit that Toyon writes or a pull request", async () => {
	await configure(m, repo, { land: { route: "pr", method: "squash" } });
	await m.write(`${path}/fine`, "");
	assert.doesNotMatch(await shown(["land", "--yes", id]), STEERS);
	assert.doesNotMatch(await shown(["pr", id]), STEERS);

	const [{ head, title, body }] = JSON.parse(
		await read(`${m.home}/gh.json`),
	).pulls;
	const pushed = await m.git(
		`${m.home}/remote.git`,
		"cat-file",
		"commit",
		head,
	);

	assert.match(head, /^toyon\/[a-z0-9-]+$/);
	assert.match(title + body, /<title>.*<subject>/s);
	assert.match(pushed, /<title>.*<subject>.*author/s);
	assert.doesNotMatch(title + body + pushed, STEERS);
});
