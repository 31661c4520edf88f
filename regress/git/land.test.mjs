// What was shown is what lands, all or nothing, and no work is lost.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine, succeeded } from "../lib/machine.mjs";
import { commit, read, refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({
	files: { ".gitignore": "*.log\n", "a.txt": "a\n", "b.txt": "b\n" },
});
const w = await worktree(m, repo);

const base = () => m.git(repo, "rev-parse", "main");
const land = (...args) => m.json("land", w.id, "-m", "Landed", ...args);

async function landsNothing(reason, ...args) {
	const before = await base();

	await refused(m, ["land", w.id, "-m", "Refused", ...args], reason);
	assert.equal(await base(), before);
}

async function startOver() {
	await w.sees("main", await base());
	await w.sh("git reset -q --hard main; git clean -qfd");
}

test("diff shows all work, and leaves the index alone", async () => {
	await w.commit("committed.txt");
	await w.sh("echo edited >a.txt; echo new >'né w.txt'; echo x >x.log");
	await commit(m, repo, { "base.txt": "the base's own\n" });
	const status = await w.sh("git status --porcelain");
	const patch = await m.ok("diff", w.id);

	for (const line of [/^\+committed/m, /^\+edited/m, /^\+\+\+ b\/né w/m])
		assert.match(patch, line);
	assert.doesNotMatch(patch, /x\.log|base\.txt/);
	assert.equal(await w.sh("git status --porcelain"), status);
	assert.equal((await w.summary()).commit, (await w.summary()).commit);
});

test("work that changed since it was shown is refused", async () => {
	const { commit: shown } = await w.summary();

	await w.sh("echo sneaked >>a.txt");
	await landsNothing(/has changed since/, "--commit", shown);
	await landsNothing(/no commit that was shown/, "--commit", "f".repeat(40));

	await w.sh("echo edited >a.txt");
	const landed = await land("--commit", shown);

	assert.equal(landed.head, await base());
	assert.equal(await m.git(repo, "rev-parse", "main^2"), landed.commit);
	assert.equal(await read(`${repo}/a.txt`), "edited\n");
	assert.equal(await m.ok("diff", w.id), "");
	await landsNothing(/nothing to land/);
});

test("a landing is a fast-forward when it can be", async () => {
	await startOver();
	await w.sh("echo c >c.txt");
	await land();
	assert.equal(await base(), await w.tip());
	assert.equal(await m.git(repo, "log", "-1", "--format=%s"), "Landed");
});

test("the same files on a later fork are not what was shown", async () => {
	await w.commit("d.txt");
	const { commit: shown } = await w.summary();

	await w.sees("main", await commit(m, repo, { "fix.txt": "fix\n" }));
	await w.sh("git merge -q -s ours --no-edit main");
	await landsNothing(/has changed since/, "--commit", shown);
	assert.match(await m.ok("diff", w.id), /^-fix/m);
	await startOver();
});

test("a history that forks twice hides nothing", async () => {
	await m.git(repo, "switch", "-qc", "side");
	await commit(m, repo, { "left.txt": "left\n" });
	await m.git(repo, "switch", "-q", "main");
	await commit(m, repo, { "right.txt": "right\n" });
	await m.git(repo, "merge", "-q", "--no-edit", "side");
	await w.sees("main", await base());

	for (const [kept, undone] of [
		[1, /^-left/m],
		[2, /^-right/m],
	]) {
		await w.sh(`git reset -q --hard \
			$(git commit-tree -p main^1 -p main^2 -m both main^${kept}^{tree})`);
		assert.match(await m.ok("diff", w.id), undone);
	}
	await startOver();
});

test("replace refs and attributes hide nothing", async () => {
	await w.sh(`echo '* -diff' >.gitattributes; echo harmful >e.txt
		git add -A; git commit -qm e
		git replace HEAD:e.txt $(echo harmless | git hash-object -w --stdin)`);
	assert.equal(await w.sh("git cat-file blob HEAD:e.txt"), "harmless");
	assert.match(await m.ok("diff", w.id), /^\+harmful/m);
	assert.equal(await m.git(repo, "replace", "--list"), "");
	await w.sh("git replace -d $(git replace --list)");
	await startOver();
});

test("agents' and Toyon's settings are called out", async () => {
	const flagged = [
		".toyon/settings.json",
		"pkg/.claude/settings.json",
		"pkg/.mcp.json",
		"toyon.json",
	];

	for (const file of [...flagged, "pkg/.claude/skills/s.md", "pkg/a.json"])
		await m.write(`${w.path}/${file}`, "{}\n");
	assert.deepEqual((await w.summary()).callouts, flagged);
	assert.deepEqual((await land()).callouts, flagged);
});

test("commit hooks run, and can refuse", async () => {
	const hook = "$(git rev-parse --git-path hooks/pre-commit)";

	await w.sh(`printf '#!/bin/sh\\necho untidy; exit 1' >${hook}
		chmod +x ${hook}; echo f >f.txt`);
	await landsNothing(/untidy/);

	await w.sh(`printf '#!/bin/sh\\necho more >>f.txt; git add f.txt' >${hook}`);
	await landsNothing(
		/by a commit hook/,
		"--commit",
		(await w.summary()).commit,
	);
	await w.sh(`rm ${hook}`);
	await land();
});

test("a conflict is refused, by name, and so is a half-done merge", async () => {
	await w.commit("a.txt", "ours");
	await w.sees("main", await commit(m, repo, { "a.txt": "theirs\n" }));
	await landsNothing(/conflicts with main in a\.txt/);
	assert.equal(await m.git(repo, "status", "--porcelain"), "");

	await w.try("git merge main");
	await landsNothing(/under way/);
	await startOver();
});

test("the user's uncommitted and ignored files are never disturbed", async () => {
	await w.sh("echo ours | tee a.txt new.txt >kept.log; git add -f kept.log");
	await m.git(repo, "config", "merge.autoStash", "true");
	await m.write(`${repo}/b.txt`, "unrelated\n");

	for (const file of ["a.txt", "new.txt", "kept.log"]) {
		await m.write(`${repo}/${file}`, "the user's\n");
		await landsNothing(new RegExp(file));
		assert.equal(await read(`${repo}/${file}`), "the user's\n");
		await fs.rm(`${repo}/${file}`);
		await m.git(repo, "checkout", "-q", "a.txt");
	}

	await land();
	assert.equal(await m.git(repo, "status", "--porcelain"), "M b.txt");
	await m.git(repo, "checkout", "-q", "b.txt");
});

test("a locked base leaves the user's files as they were", async () => {
	const lock = await m.write(`${repo}/.git/refs/heads/main.lock`, "");

	await w.sh("echo g >g.txt");
	await landsNothing(/main\.lock/);
	assert.ok(!existsSync(`${repo}/g.txt`));
	await fs.rm(lock);
});

test("the base may be checked out elsewhere, or nowhere", async () => {
	const elsewhere = `${m.home}/elsewhere`;

	await m.git(repo, "switch", "-q", "side");
	await land();
	assert.equal(await m.git(repo, "show", "main:g.txt"), "g");
	assert.ok(!existsSync(`${repo}/g.txt`));

	await m.git(repo, "worktree", "add", "-q", elsewhere, "main");
	await w.sh("echo h >h.txt");
	await land();
	assert.equal(await read(`${elsewhere}/h.txt`), "h\n");
	await m.git(repo, "worktree", "remove", elsewhere);
	await m.git(repo, "switch", "-q", "main");
});

test("nothing lands on a base that is being rebased", async () => {
	await w.sh("echo i >i.txt");
	await m.git(
		repo,
		"-c",
		"sequence.editor=sed -i 1ibreak",
		"rebase",
		"-qi",
		"HEAD~",
	);
	await landsNothing(/being rebased/);
	await m.git(repo, "rebase", "--abort");
	await land();
});

test("three land at once", async () => {
	const all = [w, await worktree(m, repo), await worktree(m, repo)];

	for (const each of all) await each.sh(`touch ${each.id}.txt`);
	await Promise.all(all.map((each) => m.ok("land", each.id)));

	for (const each of all) assert.ok(existsSync(`${repo}/${each.id}.txt`));
	assert.equal(await m.git(repo, "status", "--porcelain"), "");
});

test("with commit.gpgsign, the signing happens outside", async () => {
	const key = `${m.home}/signing-key`;

	succeeded(await m.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key]));
	const signers = await m.write("signers", `* ${await read(`${key}.pub`)}`);
	await m.git(repo, "config", "gpg.format", "ssh");
	await m.git(repo, "config", "gpg.ssh.allowedSignersFile", signers);
	await m.git(repo, "config", "commit.gpgsign", "true");
	await m.git(repo, "config", "user.signingKey", `${key}.absent`);

	await startOver();
	await w.commit("signed.txt");
	await landsNothing(/commit-tree failed/);

	await m.git(repo, "config", "user.signingKey", key);
	await land();
	await m.git(repo, "verify-commit", "main");
	await m.git(repo, "fsck", "--strict");
});
