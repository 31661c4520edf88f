// Repositories of every shape can be opened, worked on and landed in.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { commit, read, refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const open = (path) => m.json("open", "--yes", "--no-browser", path);

async function landsIn(repo, w) {
	await w.sh("echo work >work.txt");
	await m.ok("land", w.id, "-m", "Work");
	assert.equal(await read(`${repo}/work.txt`), "work\n");
	assert.equal(await m.git(repo, "status", "--porcelain"), "");
	await m.git(repo, "fsck", "--strict");
}

test("trunk, no remote, an odd path, opened from a subfolder", async () => {
	const files = { "sub/a.txt": "a\n" };
	const repo = await m.repo({ name: "My Projé", branch: "trunk", files });
	const project = await open(`${repo}/sub`);

	assert.equal(project.path, repo);
	assert.equal(project.base, "trunk");

	const w = await worktree(m, repo);
	assert.equal(await w.sh("cat sub/a.txt"), "a");
	assert.equal((await open(`${w.path}/sub`)).path, repo);
	await landsIn(repo, w);
});

test("what is no checkout gets an error that says so", async () => {
	const args = ["open", "--yes", "--no-browser"];

	await fs.mkdir(`${m.home}/plain`);
	await m.git(m.home, "init", "-q", "--bare", "bare.git");
	await refused(m, [...args, `${m.home}/plain`], /not in a git repository/);
	await refused(m, [...args, `${m.home}/bare.git`], /bare repository/);
	await refused(m, [...args, `${m.home}/absent`], /No such file/);
});

test("with a detached HEAD the base is the default branch", async () => {
	const repo = await m.repo({ branch: "develop" });

	await m.git(repo, "checkout", "-q", "--detach");
	assert.equal((await open(repo)).base, "develop");
});

test("a shallow clone starts from the local base, with no upstream", async () => {
	const origin = await m.repo();
	const repo = `${m.home}/shallow`;

	await commit(m, origin, { "b.txt": "b\n" });
	await m.git(m.home, "clone", "-q", "--depth=1", `file://${origin}`, repo);
	await m.git(repo, "config", "push.default", "upstream");
	await m.git(repo, "config", "branch.autoSetupMerge", "always");
	await commit(m, repo, { "unpushed.txt": "u\n" });

	const w = await worktree(m, repo);
	assert.equal(await w.sh("git rev-list --count HEAD"), "2");
	assert.equal(await w.sh("git rev-list --count origin/main"), "1");
	assert.doesNotMatch(await w.git("config", "--list"), /^branch\.toyon/m);
	await w.sh("git fsck; test -f unpushed.txt");
	await landsIn(repo, w);

	await m.git(repo, "fetch", "-q", "--unshallow");
	await w.sees("--is-shallow-repository", "false");
});

test("two worktrees of a repository with no commit both land", async () => {
	const repo = `${m.home}/new`;

	await m.git(m.home, "init", "-q", "-b", "main", repo);
	const [a, b] = [await worktree(m, repo), await worktree(m, repo)];

	assert.equal(await m.ok("diff", a.id), "");
	await refused(m, ["land", a.id], /nothing to land/);
	await b.commit("b.txt");
	assert.match(await m.ok("diff", b.id), /^\+b\.txt/m);

	await landsIn(repo, a);
	assert.equal(await m.git(repo, "log", "--format=%s"), "Work");
	await m.ok("land", b.id);
	assert.equal(await m.git(repo, "ls-files"), "b.txt\nwork.txt");
	await m.ok("rm", a.id);
});

test("a linked worktree of a bare repository is a project", async () => {
	const bare = `${m.home}/store.git`;
	const repo = `${m.home}/linked`;

	await m.git(m.home, "clone", "-q", "--bare", await m.repo(), bare);
	await m.git(bare, "worktree", "add", "-q", "-b", "topic", repo);
	assert.equal((await open(repo)).base, "topic");

	await landsIn(repo, await worktree(m, repo));
	assert.equal(await m.git(bare, "rev-parse", "--is-bare-repository"), "true");
});

test("a submodule is a project", async () => {
	const top = await m.repo();
	const allow = ["-c", "protocol.file.allow=always"];

	await m.git(top, ...allow, "submodule", "add", "-q", await m.repo(), "lib");
	const w = await worktree(m, `${top}/lib`);

	assert.equal(await w.git("rev-parse", "--show-toplevel"), w.path);
	await landsIn(`${top}/lib`, w);
});

test("a .gitignore that reveals placeholders does not land them", async () => {
	const repo = await m.repo({ files: { ".gitignore": "!*.json\n" } });

	await landsIn(repo, await worktree(m, repo));
	assert.equal(await m.git(repo, "ls-files"), ".gitignore\nwork.txt");
});

test("a partial clone works", async () => {
	const origin = await m.repo();
	const repo = `${m.home}/partial`;

	await commit(m, origin, { "README.md": "newer\n" });
	await m.git(origin, "config", "uploadpack.allowFilter", "true");
	await m.git(
		m.home,
		"clone",
		"-q",
		"--filter=blob:none",
		`file://${origin}`,
		repo,
	);
	await landsIn(repo, await worktree(m, repo));
});

test("a repository that uses SHA-256 works", async () => {
	const repo = `${m.home}/sha256`;

	await m.git(m.home, "init", "-q", "--object-format=sha256", repo);
	await commit(m, repo, { "a.txt": "a\n" });
	await landsIn(repo, await worktree(m, repo));
});

test("the daemon's GIT_DIR leads it nowhere", async (t) => {
	const own = await machine(t);
	const [repo, other] = [await own.repo(), await own.repo()];
	const env = { GIT_DIR: `${other}/.git`, GIT_INDEX_FILE: `${other}/index` };

	assert.equal((await own.ctl(["start"], { env })).code, 0);
	const w = await worktree(own, repo);

	await w.commit("a.txt");
	assert.equal(await own.git(other, "branch", "--list", "toyon/*"), "");
	assert.ok(!existsSync(`${other}/index`));
});
