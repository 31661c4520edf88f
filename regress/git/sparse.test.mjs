// Sparse checkouts and the flags that make git overlook a file: what is there
// is work, and what is absent has not been deleted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scriptedMachine } from "../lib/scripted.mjs";
import { project, worktree } from "../review/support.mjs";
import { commit, read } from "./repo.mjs";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";

const m = await scriptedMachine();

const fresh = () =>
	project(m, {
		".claude/settings.json": "{}\n",
		".gitignore": "!*.json\n!*/\n",
		"in/a": "a\n",
		"out/absent": "absent\n",
		"out/edited": LINES,
	});

async function shown(w) {
	const patch = await m.ok("diff", w.id);

	return [...patch.matchAll(/^diff --git a\/(\S+)/gm)].map(([, file]) => file);
}

async function landed(repo, w) {
	const before = await m.git(repo, "rev-parse", "main");

	await m.ok("land", w.id);
	return m.git(repo, "diff", "--name-status", before, "main");
}

for (const how of ["in", "--sparse-index in", "--no-cone /in/"])
	test(`work outside sparse-checkout set ${how} lands`, async () => {
		const repo = await fresh();
		const w = await worktree(m, repo);

		await w.sh(`git sparse-checkout set ${how}; test ! -e out/absent
			mkdir -p out; echo new | tee out/new .claude/skills/new >out/edited`);
		await m.write(`${w.path}/.claude/settings.json`, "the user's\n");
		await m.write(`${w.path}/.claude/hooks/own.json`, "the user's\n");
		assert.deepEqual(await shown(w), [
			...[".claude/skills/new", "out/edited", "out/new"],
		]);
		assert.equal(
			await landed(repo, w),
			"A\t.claude/skills/new\nM\tout/edited\nA\tout/new",
		);
	});

test("a checkpoint and an archive have it, and rm sees no deletion", async () => {
	const repo = await fresh();
	const w = await worktree(m, repo);

	await w.sh("git sparse-checkout set in; mkdir out; echo first >out/edited");
	await w.turn("echo second >out/edited");
	await m.ok("rewind", w.id, "1");
	await m.ok("archive", w.id);
	await m.ok("restore", w.id);
	assert.equal(await w.sh("cat out/*"), "first");
	assert.equal(await landed(repo, w), "M\tout/edited");
	await m.ok("rm", w.id);
});

test("a rewind takes back a file that has since been left out", async () => {
	const w = await worktree(m, await fresh());

	await w.turn(`echo new >out/new; git add out; git commit -qm new
		git sparse-checkout set in`);
	assert.deepEqual(await shown(w), ["out/new"]);
	await m.ok("rewind", w.id, "1");
	assert.deepEqual(await shown(w), []);
});

test("an absent file that the user commits to is not deleted", async () => {
	const repo = await fresh();
	const w = await worktree(m, repo);

	await w.sh("git sparse-checkout set in");
	await m.ok("archive", w.id);
	await m.git(repo, "switch", "-q", w.branch);
	await commit(m, repo, { "out/absent": "changed\n", "out/new": "new\n" });
	await m.git(repo, "switch", "-q", "main");
	await m.ok("restore", w.id);
	assert.equal(await landed(repo, w), "M\tout/absent\nA\tout/new");
});

test("a sync merges into an edit outside the patterns", async () => {
	const repo = await fresh();
	const w = await worktree(m, repo);

	await w.sh("git sparse-checkout set in");
	await m.write(`${w.path}/out/edited`, `${LINES}ours\n`);
	await commit(m, repo, { "out/edited": `theirs\n${LINES}` });
	await m.ok("sync", w.id);
	await m.ok("land", w.id);
	assert.equal(await read(`${repo}/out/edited`), `theirs\n${LINES}ours\n`);
});

test("a flag hides no edit, and makes no deletion", async () => {
	const repo = await fresh();
	const w = await worktree(m, repo);

	await w.sh(`git update-index --skip-worktree in/a out/absent
		git update-index --assume-unchanged out/edited
		echo more | tee -a in/a >>out/edited; rm out/absent`);
	assert.deepEqual(await shown(w), ["in/a", "out/edited"]);
	assert.equal(await landed(repo, w), "M\tin/a\nM\tout/edited");
});

test("a sparse project gives whole worktrees, and all its work to carry", async () => {
	const repo = await fresh();

	await m.git(repo, "sparse-checkout", "set", "--sparse-index", "in");
	await m.write(`${repo}/other/new`, "new\n");
	const w = await worktree(m, repo, "--carry");

	assert.deepEqual(await shown(w), ["other/new"]);
	await w.sh("rm other/new; echo more >>out/edited");
	assert.equal(await m.git(w.path, "diff", "--name-only"), "out/edited");
	assert.equal(await landed(repo, w), "M\tout/edited");
	assert.equal(await m.git(repo, "status", "--short"), "?? other/");
});

test("an edit that keeps a file's size and time is work", async () => {
	const repo = await fresh();
	const w = await worktree(m, repo);

	// Git may compare whole seconds.
	await w.sh(`git config core.trustCtime false; git config core.checkStat minimal
		touch -t 200101010000 in/a; git update-index --refresh; was=$(stat -c %Z in/a)
		until test $(stat -c %Z in/a) != $was; do
			echo b >in/a; touch -t 200101010000 in/a; sleep 0.05
		done`);
	assert.deepEqual(await shown(w), ["in/a"]);
	assert.equal(await landed(repo, w), "M\tin/a");
});
