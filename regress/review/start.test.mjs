// Ways to start: variants, an existing branch, and uncommitted work.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { commit, read, refused } from "../git/repo.mjs";
import { only, said, script, scriptedAgent } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { contents, project, worktree } from "./support.mjs";

const m = await scriptedMachine();
await scriptedAgent(m, { id: "other", env: { OTHER: "yes" } });

const repo = await project(m, {
	a: "a\n",
	b: "b\n",
	"toyon.json": '{ "check": "grep -q yes answer" }',
});

test("variants are compared, one lands, and the rest are archived", async () => {
	const make = ["new", "--project", repo, "--variants", "3", "--agent"];
	const task = script({ run: "(echo start; printenv OTHER) >answer" });
	const bystander = await worktree(m, repo);

	await refused(m, [...make, "scripted,nobody", task], /nobody/);
	const ids = (await m.ok(...make, "scripted,other", task)).split("\n");
	for (const id of ids) await m.ok("wait", id);
	await m.ok("restart");

	assert.deepEqual(
		(await m.json("compare", ids[2])).map((w) => [
			...[w.id, w.agent, w.changes.added, w.check.state],
		]),
		[
			[ids[0], "scripted", 1, "failed"],
			[ids[1], "other", 2, "passed"],
			[ids[2], "scripted", 1, "failed"],
		],
	);

	await refused(m, ["land", "--archive-rest", ids[0]], /check/);
	assert.equal((await m.json("ls")).length, 4);

	await m.ok("send", ids[2], script({ hang: true }));
	const { archived } = await m.json("land", "--archive-rest", ids[1]);
	assert.deepEqual(archived, [ids[0], ids[2]]);
	assert.deepEqual(
		(await m.json("ls")).map(({ id }) => id),
		[bystander.id, ids[1]],
	);
	assert.equal(await read(`${repo}/answer`), "start\nyes\n");
});

test("the first message gives the title and the branch", async () => {
	const w = await worktree(m, repo, "Fix the login form\nIt is broken.");

	assert.equal(w.title, "Fix the login form");
	assert.equal(w.branch, `toyon/fix-the-login-form-${w.id}`);
});

test("a worktree starts from a branch, which stays as it is", async () => {
	await m.git(repo, "switch", "-qc", "feature");
	const tip = await commit(m, repo, { a: "feature\n", b: null, "c/d": "d\n" });
	const files = await contents(repo);
	await m.git(repo, "switch", "-q", "main");
	await commit(m, repo, { later: "later\n" });

	const w = await worktree(m, repo, "--from", "feature", "Hello.");
	await m.ok("wait", w.id);
	assert.doesNotMatch(said(await m.events(w.id)), /not the user/);
	assert.equal(only(await m.events(w.id), "user")[0].from, undefined);
	assert.deepEqual(await contents(w.path), files);
	assert.equal(await m.git(repo, "rev-parse", w.branch), tip);
	assert.equal(await w.sh("git status --porcelain"), "");
	assert.deepEqual([w.base, w.changes.files], ["main", 3]);

	await m.ok("rm", "--force", w.id);
	assert.equal(await m.git(repo, "rev-parse", "feature"), tip);

	const count = (await m.json("ls")).length;
	const make = ["new", "--project", repo, "--agent", "scripted"];
	await refused(m, [...make, "--from", "nowhere"], /no branch nowhere/);
	assert.equal((await m.json("ls")).length, count);
});

test("uncommitted work is copied in, and the checkout left alone", async () => {
	await m.write(`${repo}/a`, "staged\n");
	await m.git(repo, "add", "a");
	await m.write(`${repo}/a`, "edited\n");
	await m.write(`${repo}/new/run`, "#!/bin/sh\n", { mode: 0o755 });
	await fs.rm(`${repo}/b`);
	const state = async () => [
		await contents(repo),
		await fs.readFile(`${repo}/.git/index`),
		await m.git(repo, "rev-parse", "HEAD"),
	];
	const before = await state();

	const w = await worktree(m, repo, "--carry");
	assert.deepEqual(await state(), before);
	assert.deepEqual(await contents(w.path), before[0]);
	assert.equal(await w.sh("git rev-parse HEAD"), before[2]);
	assert.equal(await read(`${(await worktree(m, repo)).path}/a`), "a\n");
});
