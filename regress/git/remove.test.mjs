// Removing a worktree destroys no work unasked, and leaves nothing behind.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({
	files: { ".gitignore": "*.log\n", "a.txt": "a\n" },
});

async function assertGone(w) {
	const refs = await m.git(repo, "for-each-ref", "--format=%(refname)");

	assert.equal(refs, "refs/heads/main");
	assert.doesNotMatch(await m.git(repo, "worktree", "list"), /\n/);
	assert.ok(!existsSync(path.dirname(w.path)));
}

test("each kind of unlanded work is refused, until it has landed", async () => {
	const w = await worktree(m, repo);
	const keeps = (reason) => refused(m, ["rm", w.id], reason);

	await w.sh("touch new.txt");
	await keeps(/uncommitted/);
	await w.sh("git stash -qu");
	await keeps(/stash/);
	await w.sh(
		"git stash pop -q; git switch -qc side; git add .; git commit -qm x",
	);
	await keeps(/off its branch/);
	await refused(m, ["land", w.id], /not on its branch/);
	await w.sh(`git checkout -qB ${w.branch}`);
	await keeps(/commits on its branch/);
	await m.ok("land", w.id);

	await m.write(`${w.path}/.mcp.json`, '{"mcpServers":{}}\n');
	await keeps(/uncommitted/);
	await m.write(`${w.path}/.mcp.json`, "{}\n");

	await w.sh("touch ignored.log");
	await m.ok("rm", w.id);
	await assertGone(w);
});

test("an untouched worktree goes, though the base was rewritten", async () => {
	const w = await worktree(m, repo);

	await m.git(repo, "commit", "-q", "--amend", "-m", "Reworded");
	await m.ok("rm", w.id);
	await assertGone(w);
});

test("--force removes what is broken, and follows no link", async () => {
	const decoy = await m.write("decoy/file", "decoy\n");
	const w = await worktree(m, repo);

	await w.commit("b.txt");
	await w.sh(`ln -s ${path.dirname(decoy)} link; mkdir -p ro/x; chmod 0 ro
		echo '[broken' >$(git rev-parse --git-path config)`);
	await refused(m, ["rm", w.id], /config/);
	await m.ok("rm", "--force", w.id);
	await assertGone(w);
	assert.ok(existsSync(decoy));
});

test("--force works when the folder or the repository has gone", async () => {
	const w = await worktree(m, repo);

	await fs.rm(path.dirname(w.path), { recursive: true });
	await m.ok("rm", "--force", w.id);
	await assertGone(w);

	const doomed = await m.repo();
	const orphan = await worktree(m, doomed);

	await fs.rm(doomed, { recursive: true });
	await m.ok("rm", "--force", orphan.id);
	assert.ok(!existsSync(orphan.path));
});

test("a worktree whose branch git refuses to make is undone", async () => {
	const other = await m.repo();
	const listed = await m.json("ls");

	await m.git(other, "branch", "toyon");
	await refused(m, ["new", "--project", other], /refs\/heads\/toyon' exists/);
	assert.equal((await m.json("ls")).length, listed.length);
	assert.equal(
		await m.git(other, "for-each-ref", "--format=%(refname:short)"),
		"main\ntoyon",
	);
});
