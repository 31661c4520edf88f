// Busy worktrees, on a machine whose home is a link and whose paths are long.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine, succeeded } from "../lib/machine.mjs";
import { commit, read, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

await fs.symlink(m.home, `${m.dir}/link`);
m.env.HOME = `${m.dir}/link`;
m.env.TOYON_HOME = `${m.home}/${"long-".repeat(40)}/.toyon`;
await fs.mkdir(m.toyonHome, { recursive: true, mode: 0o700 });

const repo = await m.repo({
	name: "My Projé",
	branch: "trunk",
	files: { "toyon.json": '{ "check": "test -e base.txt" }' },
});
const w = await worktree(m, repo);

test("looking at a worktree never gets in the way of its rebase", async () => {
	let rebased;

	await w.sh(`for i in $(seq 50); do
		echo $i >$i.txt; git add $i.txt; git commit -qm $i; done`);
	await w.sees("trunk", await commit(m, repo, { "base.txt": "base\n" }));

	// Halfway, it waits for the third look.
	const pause = "until test -e /tmp/looked; do sleep 0.02; done";
	const rebasing = w
		.try(`git rebase -q trunk --exec 'test ! -e 25.txt || ${pause}'`)
		.then((result) => {
			rebased = result;
		});

	for (let looks = 1; rebased === undefined; looks++) {
		await m.ok("diff", w.id);
		if (looks === 3) await w.sh("touch /tmp/looked");
	}
	await rebasing;
	succeeded(rebased, "the rebase");

	await m.ok("land", w.id);
	assert.equal(await read(`${repo}/50.txt`), "50\n");
	assert.equal(await m.git(repo, "rev-list", "--count", "trunk"), "52");
});

test("one of three busy worktrees goes, then gc: all are sound", async () => {
	const [gone, ...kept] = [await worktree(m, repo), await worktree(m, repo), w];

	for (const each of [gone, ...kept]) {
		await each.commit("same.txt");
		await each.commit(`${each.id}.txt`);
		await each.sh(
			"echo stashed >same.txt; git stash -q; touch new; git add new",
		);
	}
	await m.ok("rm", "--force", gone.id);
	await m.git(repo, "reflog", "expire", "--expire=now", "--all");
	await m.git(repo, "gc", "-q", "--prune=now");

	await m.git(repo, "fsck", "--strict");
	for (const each of kept) {
		await each.git("fsck", "--strict");
		await each.sh("git fsck --strict; git stash pop -q");
	}
});
