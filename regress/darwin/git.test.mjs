// How git finds a worktree's private directory on macOS, where nothing can be
// mounted over .git: that file seems absent, and the folder above has a link.
// Here the file is moved away instead, and the rest is the real thing.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { worktree } from "../git/repo.mjs";
import { machine } from "../lib/machine.mjs";

test("with .git unseen, git commits privately, and Toyon imports it", async (t) => {
	const m = await machine(t);
	const w = await worktree(m, await m.repo());
	const above = path.dirname(w.path);
	const gitDir = (at) => m.git(at, "rev-parse", "--absolute-git-dir");
	const before = await w.tip();

	await m.ok("stop");
	await fs.symlink(`${above}/etc/gitfile`, `${above}/.git`);
	assert.match(await gitDir(w.path), /\.git\/worktrees\/toyon-/);

	await fs.rename(`${w.path}/.git`, `${above}/unseen`);
	await m.write(`${w.path}/src/a.txt`, "a\n");
	assert.equal(await gitDir(`${w.path}/src`), `${above}/git`);
	assert.equal(await w.git("rev-parse", "--show-toplevel"), w.path);
	await m.git(`${w.path}/src`, "add", "-A");
	await w.git("commit", "-qm", "Add a");
	assert.equal(await w.git("show", "--format=", "--name-only"), "src/a.txt");
	assert.equal(await w.tip(), before);

	await fs.rename(`${above}/unseen`, `${w.path}/.git`);
	await m.ok("diff", w.id);
	assert.notEqual(await w.settled(), before);
});
