// Commits and refs cross the wall in both directions, and none is lost.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { after, test } from "node:test";
import { machine, succeeded, until } from "../lib/machine.mjs";
import { commit, read, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo();
const w = await worktree(m, repo);
const privateDir = await w.sh("git rev-parse --absolute-git-dir");

// Holding the worktree's lock keeps every exchange back.
async function unsynced(action) {
	const holder = m.start([
		"flock",
		`${w.path}/../lock`,
		"sh",
		"-c",
		"echo; cat",
	]);

	await new Promise((resolve) => holder.stdout.once("data", resolve));
	await action();
	holder.stdin.end();
}

// The test's stand-in for a commit made inside while exchanges are held back.
function commitInside(file, text) {
	const git = `git --git-dir='${privateDir}'`;
	const script = `echo ${text} >${file}; ${git} add ${file}; ${git} commit -qm in`;

	return m.run(["sh", "-ec", script], { cwd: w.path }).then(succeeded);
}

test("a commit shows in the user's repository, unasked", async () => {
	await w.sh("echo a >a.txt; git add -A; git commit -qm first");
	await until(
		async () => (await w.git("log", "-1", "--format=%s")) === "first",
	);
	assert.equal(await w.git("status", "--porcelain"), "");
});

test("a commit of many files comes out whole", async () => {
	await w.sh("mkdir many; for i in $(seq 150); do echo $i >many/$i; done");
	await w.commit("b.txt");
	await m.git(repo, "fsck", "--strict");
});

test("the base, remote branches and tags go in, and go away", async () => {
	await m.git(repo, "update-ref", "refs/remotes/origin/x", "HEAD");
	await m.git(repo, "tag", "-am", "one", "v1");
	await m.git(repo, "branch", "private");
	await w.sh("git tag own");
	await w.sees("main", await commit(m, repo, { "base.txt": "1\n" }));
	await w.sh("git rev-parse origin/x; git describe main");
	assert.notEqual((await w.try("git rev-parse private")).code, 0);

	await m.git(repo, "update-ref", "-d", "refs/remotes/origin/x");
	await m.git(repo, "update-ref", "refs/remotes/origin/x/y", "HEAD");
	await m.git(repo, "tag", "-d", "v1");
	await w.sees("main", await commit(m, repo, { "base.txt": "1b\n" }));
	await w.sh("git rev-parse origin/x/y");
	assert.equal(await w.sh("git tag"), "own");
});

test("the user's commit in the folder goes in, beside staged work", async () => {
	await w.sh("echo staged >staged.txt; git add staged.txt");
	await w.sees("HEAD", await commit(m, w.path, { "user.txt": "user\n" }));
	assert.equal(await w.sh("git status --porcelain"), "A  staged.txt");
	await w.commit("staged.txt");
});

test("what the user staged outlasts the agent's commit", async () => {
	await m.write(`${w.path}/later.txt`, "later\n");
	await w.git("add", "later.txt");
	await w.sh("echo c >c.txt; git add c.txt; git commit -qm c");
	await w.settled();
	await until(async () => (await w.git("status", "-s")) === "A  later.txt");
	await w.commit("later.txt");
});

test("when both have committed, both commits are kept", async () => {
	let user;

	await unsynced(async () => {
		await commitInside("agent.txt", "agent");
		user = await commit(m, w.path, { "user.txt": "again\n" });
	});
	await w.sees("HEAD^2", user);
	await w.settled();

	assert.equal(await w.sh("git status --porcelain"), "");
	assert.equal(await w.git("status", "--porcelain"), "");
	await until(async () => (await w.notes(/merge commit now joins/)).length);
});

test("when both have committed the same line, the files are left", async () => {
	let user;

	await unsynced(async () => {
		await commitInside("a.txt", "agent");
		user = await commit(m, w.path, { "a.txt": "user\n" });
	});
	await w.sees("HEAD^2", user);
	assert.equal(await w.sh("git show HEAD:a.txt"), "agent");
	assert.equal(await read(`${w.path}/a.txt`), "user\n");
	await w.commit("a.txt");
});

test("a rebase is left alone until it ends", async () => {
	const before = await w.tip();

	await w.sh("GIT_SEQUENCE_EDITOR='sed -i 1abreak' git rebase -qi main");
	await w.sees("main", await commit(m, repo, { "base.txt": "2\n" }));
	assert.equal(await w.tip(), before);

	await w.sh("git rebase --abort");
	await w.sh("git reset -q --soft $(git merge-base HEAD main)");
	await w.sh("git commit -qm all; git rebase -q main");
	assert.notEqual(await w.settled(), before);
	assert.equal(await w.git("status", "--porcelain"), "");
});

test("with nothing to exchange, neither git directory is written", async () => {
	const folders = [`${repo}/.git`, privateDir];
	const listing = async () =>
		succeeded(await m.run(["find", ...folders, "-printf", "%p %C@\n"]));

	await m.ok("diff", w.id);
	await m.api("POST", `/worktrees/${w.id}/sleep`);
	const before = await listing();

	await m.run(["rm", `${w.path}/../synced`]);
	await w.sh("true");
	assert.ok(existsSync(`${w.path}/../synced`));
	assert.equal(await listing(), before);
});

test("an exchange that did not end is not taken for done", async () => {
	const stamp = () => statSync(`${w.path}/../synced`).mtimeMs;

	// Its notes are stored last, and cannot be while a folder is in the way.
	await m.run(["flock", "lock", "sh", "-c", "echo x >noted; mkdir noted.new"], {
		cwd: `${w.path}/..`,
	});
	const before = stamp();

	await commit(m, repo, { late: "late\n" });
	await w.sh("true");
	assert.equal(stamp(), before);

	await rm(`${w.path}/../noted.new`, { recursive: true });
	await w.sh("true");
	assert.ok(stamp() > before);
});

test("an agent's commits on its copy of the base are set aside", async () => {
	const stray = await w.sh(
		"git branch -f main $(git commit-tree -p main -m stray main^{tree}); git rev-parse main",
	);

	await w.sees("main", await commit(m, repo, { "base.txt": "3\n" }));
	assert.equal(await w.sh(`git rev-parse main-${stray.slice(0, 8)}`), stray);
});

test("a folder switched to another branch gets one note", async () => {
	await w.git("switch", "-qc", "aside");
	for (const name of ["d", "e"]) {
		await w.sh(`git commit -q --allow-empty -m ${name}`);
		await w.sees("main", await commit(m, repo, { "base.txt": name }));
	}
	await until(async () => (await w.notes(/switched away/)).length);
	assert.equal((await w.notes(/switched away/)).length, 1);

	// With the worktree awake, switching back is enough.
	const head = await w.sh("git rev-parse HEAD");
	const awake = m.spawn(["exec", w.id, "--", "sh", "-c", "echo; exec cat"]);

	await once(awake.stdout, "data");
	await w.git("switch", "-q", w.branch);
	await until(async () => (await w.tip()) === head);
	awake.stdin.end();
	await w.settled();
});

test("gc --prune=now takes nothing that a sandbox borrows", async () => {
	const lent = await commit(m, repo, { "gone.txt": "soon gone\n" });
	const [other, removed] = [await worktree(m, repo), await worktree(m, repo)];

	await w.sees("main", lent);
	await w.sh("git branch side main");
	await other.commit("other.txt");
	await other.sh("git gc -q; git reset -q --hard main~");
	await other.settled();
	await removed.commit("removed.txt");
	await m.ok("rm", "--force", removed.id);

	await m.git(repo, "reset", "-q", "--hard", "HEAD~");
	await w.sees("main", await m.git(repo, "rev-parse", "HEAD"));
	await m.ok("diff", other.id);
	await other.sh("git fsck");
	await m.git(repo, "reflog", "expire", "--expire=now", "--all");
	await m.git(repo, "gc", "-q", "--prune=now");

	await m.git(repo, "fsck", "--strict");
	await other.sh("git fsck");
	assert.equal(await w.sh("git fsck >&2; git show side:gone.txt"), "soon gone");
});

test("the locks of a git that was killed go at the next start", async () => {
	const tree = await worktree(m, repo);
	const locks = ["index", "HEAD", `refs/heads/${tree.branch}`]
		.map((name) => `"$(git rev-parse --git-path ${name}.lock)"`)
		.join(" ");

	await tree.sh(`touch ${locks}`);
	succeeded(await m.sh(tree.id, `ls ${locks}`, { agent: true }));
	await m.ok("restart");
	await tree.commit("after.txt");
});

test("an exchange that failed is tried again, unasked", async () => {
	const tree = await worktree(m, repo);
	const lock = `${await tree.git("rev-parse", "--absolute-git-dir")}/index.lock`;

	await m.write(lock, "");
	const head = await tree.sh(
		"git commit -q --allow-empty -m late; git rev-parse HEAD",
	);
	await until(async () => (await tree.notes(/not up to date/)).length > 0);
	await rm(lock);
	await until(async () => (await tree.tip()) === head);
});
