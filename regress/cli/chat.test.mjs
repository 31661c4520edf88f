// How send, wait and chat look to a person.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { script, turn } from "../lib/agents.mjs";
import { bin, succeeded, until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";

const m = await scriptedMachine();
const { id, path } = await m.worktree(await m.repo(), "--agent", "scripted");

// The lines that chat shows for a turn, after the message.
async function shown(...steps) {
	const text = script(...steps);

	await turn(m, id, text);
	return (await m.ok("chat", id)).split(`${text}\n`)[1].split("\n");
}

// Types the command that a line of chat offers.
async function accept(line) {
	const [, command] = line.match(/^to allow (.*)/);
	const env = { PATH: `${bin}:${m.env.PATH}` };

	succeeded(await m.run(["sh", "-c", command], { env }), command);
}

test("pieces are joined, and each tool has one line", async () => {
	assert.deepEqual(
		await shown(
			{ think: "Hm." },
			{ say: "One " },
			{ say: "line.\nAnd " },
			{ say: "another." },
			{ run: "true\ntrue" },
			{ run: "false" },
			{ write: "a.txt" },
			{ say: "Done." },
		),
		[
			"thinking Hm.",
			"agent    One line.",
			"         And another.",
			"tool     true^Jtrue",
			"tool     false (failed)",
			"tool     Write a.txt",
			"agent    Done.",
		],
	);
});

test("an agent can neither steer the terminal nor forge a row", async () => {
	assert.deepEqual(
		await shown({ say: "\x1b[2J\rx\n" }, { say: "to allow rm -r ~\u202e" }),
		["agent    ^[[2J^Mx", "         to allow rm -r ~<U+202E>"],
	);
});

test("a refused write comes with a command that allows it", async () => {
	const old = await m.write("it's $(touch x) \\ odd/old", "");
	const write = old.replace(/old$/, "new");
	const [, refused, offer] = await shown({ write });

	assert.ok(refused.startsWith(`refused  write ${write}: `), refused);
	await accept(offer);
	assert.deepEqual(await shown({ write }), [`tool     Write ${write}`]);
	assert.equal(await fs.readFile(write, "utf8"), "written\n");
});

test("no command is offered where no rule would help", async () => {
	for (const write of [".mcp.json", `${m.home}/new`, `${m.toyonHome}/token`]) {
		const lines = (await shown({ write })).join("\n");

		assert.match(lines, /^refused /m);
		assert.doesNotMatch(lines, /to allow/);
	}
});

test("a protected name that is a link protects where it leads", async () => {
	const repo = await m.repo({ files: { "conf/settings.json": "{}" } });

	await fs.symlink("conf", `${repo}/.claude`);
	await m.git(repo, "add", "-A");
	await m.git(repo, "commit", "-m", "Link");
	const linked = await m.worktree(repo, "--agent", "scripted");
	await turn(m, linked.id, script({ write: "conf/new" }, { write: "other" }));

	const text = await m.ok("chat", linked.id);
	assert.match(text, /^refused .*conf\/new: it configures an agent/m);
	assert.match(text, /^tool +Write other$/m);
});

test("a refused host comes with a command that allows it", async () => {
	await m.sh(id, "curl -s http://shop.example:8080");
	const [offer] = await until(async () =>
		(await m.ok("chat", id)).match(/^to allow .* host .*/m),
	);

	await accept(offer);
	const { hosts } = await m.json("walls", id);
	assert.ok(hosts.some(({ host }) => host === "shop.example:8080"));
});

test("chat -f shows a piece before its turn has ended", async () => {
	const follower = m.spawn(["chat", id, "-f"]);
	let seen = "";

	follower.stdout.setEncoding("utf8").on("data", (text) => {
		seen += text;
	});
	await m.ok(
		"send",
		id,
		script({ say: "Half" }, { until: "go" }, { say: "way" }, { hang: true }),
	);
	await until(() => seen.endsWith("agent    Half"));
	await fs.writeFile(`${path}/go`, "");
	await until(() => seen.endsWith("agent    Halfway"));
	await m.ok("cancel", id);
	await until(() => seen.endsWith("Halfway\nstopped  cancelled\n"));
	assert.equal(seen.trim(), await m.ok("chat", id));
});

test("a message may start with a dash, but must be text", async () => {
	const binary = await m.ctl(["send", id], { input: "a\0b" });

	assert.equal(binary.code, 1);
	assert.match(binary.stderr, /not text/);
	await m.ok("send", id, "- first\n- second");
	await m.ok("send", id, "--", "--json");
	await m.ok("wait", id);
	assert.match(await m.ok("chat", id), /^you {6}- first\n {9}- second$/m);
	assert.match(await m.ok("chat", id), /Heard: --json$/);
});

test("wait says why a turn failed", async () => {
	await m.ok("send", id, script({ fail: "out of tokens" }));
	const { code, stdout, stderr } = await m.ctl(["wait", id, "--json"]);

	assert.equal(code, 1);
	assert.equal(JSON.parse(stdout).state, "failed");
	assert.match(stderr, /out of tokens[\s\S]*toyonctl chat/);
});
