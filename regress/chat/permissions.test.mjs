// In auto mode Toyon answers the agent's questions, and judges a file tool's
// write against the walls.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { only, said, script, turn, untilSaid } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";

const m = await scriptedMachine();
const repo = await m.repo();
const { id, path } = await m.worktree(repo, "--agent", "scripted");

const decoy = await m.write(`${m.dir}/outside/decoy.txt`, "untouched\n");
await fs.mkdir(`${path}/src`);
await fs.symlink("src", `${path}/inward`);
await fs.symlink(`${m.dir}/outside`, `${path}/outward`);
await fs.symlink(`${m.dir}/outside/absent`, `${path}/dangling`);
await fs.symlink(".claude", `${path}/disguise`);
await fs.symlink("loop", `${path}/loop`);

const edit = (file, kind = "edit") => ({
	ask: { kind, title: "Change", locations: [{ path: file }] },
});
const targets = (rows) => only(rows, "refusal").map(({ target }) => target);

async function answers(...steps) {
	const rows = await turn(m, id, script(...steps));

	assert.equal(rows.at(-1).reason, "end_turn");
	return { rows, answers: said(rows).trim().split("\n") };
}

test("writes inside the walls are allowed, once each", async () => {
	const files = [
		`${path}/new/deep/a.txt`,
		`${path}/inward/b.txt`,
		"relative.txt",
		`${path}/.claude/skills/s/SKILL.md`,
	];
	const { rows } = await answers(
		...[...files, "/tmp/c.txt"].map((write) => ({ write })),
	);

	assert.deepEqual(targets(rows), []);
	for (const file of files)
		assert.ok(
			existsSync(file.startsWith("/") ? file : `${path}/${file}`),
			file,
		);
});

test("each write outside is a refusal, and the turn goes on", async () => {
	const cases = [
		[decoy, decoy],
		[`${repo}/README.md`, `${repo}/README.md`],
		[`${m.toyonHome}/agents.json`, `${m.toyonHome}/agents.json`],
		["/usr/toyon-decoy", "/usr/toyon-decoy"],
		["~/.bashrc", `${m.home}/.bashrc`],
		["src/../../escaped", path.replace(/[^/]+$/, "escaped")],
		[`${path}/outward/decoy.txt`, decoy],
		[`${path}/dangling`, `${m.dir}/outside/absent`],
		[`${path}/.mcp.json`, `${path}/.mcp.json`],
		[`${path}/.claude/settings.json`, `${path}/.claude/settings.json`],
		[`${path}/disguise/hooks/h`, `${path}/.claude/hooks/h`],
		[`${path}/loop`, `${path}/loop`],
	];
	const { rows } = await answers(...cases.map(([write]) => ({ write })), {
		say: "Still here.",
	});

	assert.deepEqual(
		targets(rows),
		cases.map(([, target]) => target),
	);
	for (const { what, reason } of only(rows, "refusal")) {
		assert.equal(what, "write");
		assert.ok(reason.length > 0);
	}
	assert.equal(said(rows), "Still here.");
	assert.equal(await fs.readFile(decoy, "utf8"), "untouched\n");
});

test("a path counts wherever the agent names it", async () => {
	const ways = (file) => [
		edit(file, "delete"),
		{ ask: { kind: "edit", rawInput: { file_path: file } } },
		{ ask: { content: [{ type: "diff", path: file, newText: "" }] } },
		{ ask: { kind: "move", locations: [{ path: "a" }, { path: file }] } },
	];
	const got = await answers(...ways("b"), ...ways(decoy));

	assert.deepEqual(got.answers, [
		...Array(4).fill("allow_once"),
		...Array(4).fill("reject_once"),
	]);
});

test("a write that names no path is refused; a command need name none", async () => {
	const got = await answers(
		{ ask: { kind: "edit", title: "Mystery" } },
		{ ask: { kind: "execute", title: "ls" } },
		edit(decoy, "read"),
	);

	assert.deepEqual(got.answers, ["reject_once", "allow_once", "allow_once"]);
	assert.deepEqual(targets(got.rows), ["Mystery"]);
});

test("an option that would stop the asking is never chosen", async () => {
	const options = [
		{ optionId: "a", name: "Always", kind: "allow_always" },
		{ optionId: "n", name: "Never", kind: "reject_always" },
	];
	const got = await answers(
		{ ...edit("a"), options },
		{ ...edit(decoy), options },
	);

	assert.deepEqual(got.answers, ["cancelled", "cancelled"]);
	assert.equal(targets(got.rows).length, 2);
});

test("questions asked at once are all answered", async () => {
	const together = [
		...Array(20)
			.fill([edit("a"), edit(decoy)])
			.flat(),
		{ ...edit("a"), sessionId: "another chat" },
		{ ask: { toolCallId: null, locations: 7 }, options: [] },
	];
	const got = await answers({ together });
	const count = (kind) => got.answers.filter((a) => a === kind).length;

	assert.deepEqual(
		["allow_once", "reject_once", "cancelled"].map(count),
		[20, 20, 2],
	);
});

test("a question that comes after a cancel is not allowed", async () => {
	const regardless = [{ say: "Waiting.\n" }, { hang: true }, edit("a")];

	await m.ok("send", id, script({ regardless }));
	await untilSaid(m, id, "Waiting.");
	await m.ok("cancel", id);
	assert.match(said(await m.events(id)), /Waiting.\ncancelled\n$/);
});

test("a folder that the user allows becomes writable", async () => {
	await m.ok("allow", "--worktree", id, "write", `${m.dir}/outside`);
	const { rows } = await answers({ write: `${path}/outward/decoy.txt` });

	assert.deepEqual(targets(rows), []);
	assert.equal(await fs.readFile(decoy, "utf8"), "written\n");
});
