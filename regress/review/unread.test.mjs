// A start leaves the archive unread, and nothing that a user does can tell.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { beforeEach, test } from "node:test";
import { said, script, turn } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";

const m = await scriptedMachine();
const repo = await m.repo();
await m.ok("open", "--no-browser", repo);
const made = await m.ok(
	...["new", "--project", repo, "--agent", "scripted"],
	...["--variants", "2", "--title", "Needle"],
);
const [old, live] = made.split("\n");
const ids = (list) => list.map(({ id }) => id);

await m.ok("archive", old);
beforeEach(() => m.ok("restart"));

test("it is found by a prefix of its id", async () => {
	assert.deepEqual(ids(await m.json("ls")), [live]);
	assert.equal((await m.json("show", old.slice(0, 7))).state, "archived");
});

test("it is listed in its place", async () => {
	assert.deepEqual(ids(await m.json("ls", "--all")), [old, live]);
});

test("it is searched", async () => {
	assert.ok(ids(await m.json("search", "needle")).includes(old));
});

test("it is among its variants", async () => {
	const { body } = await m.api("GET", `/worktrees/${live}/variants`);

	assert.deepEqual(ids(body), [old, live]);
});

test("an agent is told of it", async () => {
	const rows = await turn(m, live, script({ mcp: "worktrees", input: {} }));

	assert.ok(said(rows).includes(old));
});

test("damage to its record is met by doctor, and not by a start", async () => {
	const file = `${m.toyonHome}/state/worktrees/${old}.json`;
	const sound = await fs.readFile(file);
	const log = () => fs.readFile(`${m.toyonHome}/daemon.log`, "utf8");

	await fs.writeFile(file, "damaged");
	await m.ok("restart");
	await m.ok("ls");
	assert.ok(!(await log()).includes(file));
	assert.ok((await m.ctl(["doctor"])).stdout.includes(file));
	await fs.writeFile(file, sound);
});

test("once restored, it is read at the start", async () => {
	await m.ok("restore", old);
	await m.ok("restart");
	assert.deepEqual(ids(await m.json("ls")), [old, live]);
});
