// Submodules and LFS files are there, and their objects land with the work.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { commit, configure, read, refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

await m.git(m.home, "config", "--global", "protocol.file.allow", "always");

async function addSubmodule(repo, url, path) {
	await m.git(repo, "submodule", "add", "-q", url, path);
	await m.git(repo, "commit", "-qm", `Add ${path}`);
}

const repo = await m.repo();
const library = await m.repo({ files: { "lib.txt": "lib\n" } });
await addSubmodule(
	library,
	await m.repo({ files: { "deep.txt": "deep\n" } }),
	"deep",
);
await addSubmodule(repo, library, "vendor/my lib");
await m.git(repo, "submodule", "update", "-q", "--init", "--recursive");

const clone = `${repo}/vendor/my lib`;
const w = await worktree(m, repo);

test("submodules are checked out, at any depth", async () => {
	assert.equal(
		await w.sh("cd vendor/*; cat lib.txt deep/deep.txt"),
		"lib\ndeep",
	);
	assert.equal(await w.sh("git status --porcelain"), "");
	assert.equal(await w.git("status", "--porcelain"), "");
	assert.doesNotMatch(await w.sh("git submodule status --recursive"), /^[-+]/m);
});

test("git submodule update follows the base", async () => {
	await commit(m, clone, { "lib.txt": "newer\n" });
	await m.git(repo, "commit", "-qam", "Update");
	await w.sees("main", await m.git(repo, "rev-parse", "HEAD"));

	await w.sh("git merge -q main; git submodule update -q --recursive");
	assert.equal(await w.sh("cat vendor/*/lib.txt"), "newer");
});

test("so does sync", async () => {
	await commit(m, clone, { "lib.txt": "newest\n" });
	await m.git(repo, "commit", "-qam", "Update");
	await m.ok("sync", w.id);
	assert.equal(await w.sh("git status -s; cat vendor/*/lib.txt"), "newest");
});

test("commits made in submodules land in the user's clones", async () => {
	await w.sh("echo deeper >vendor/my\\ lib/deep/deep.txt");
	await refused(m, ["rm", w.id], /uncommitted/);
	await refused(m, ["land", w.id], /uncommitted changes in the submodule/);

	await w.sh("cd vendor/*; git -C deep commit -qam deep; git commit -qam lib");
	await configure(m, repo, { check: "grep deeper vendor/*/deep/deep.txt" });
	await m.ok("land", w.id);
	await configure(m, repo, {});
	await m.ok("rm", w.id);
	for (const dir of [clone, `${clone}/deep`]) {
		assert.equal(await m.git(dir, "for-each-ref", "refs/toyon"), "");
		await m.git(dir, "gc", "-q", "--prune=now");
	}

	await m.git(repo, "submodule", "update", "-q", "--recursive", "--no-fetch");
	assert.equal(await read(`${clone}/deep/deep.txt`), "deeper\n");
});

test("a repository made in the worktree does not land as a link", async () => {
	const other = await worktree(m, repo);

	await other.sh(
		"git init -q app; cd app; touch f; git add f; git commit -qm f",
	);
	await refused(m, ["land", other.id], /app is a repository of its own/);

	await other.sh("git rm -q --cached app; rm -rf app/.git");
	await m.ok("land", other.id);
	assert.ok(existsSync(`${repo}/app/f`));
});

test("LFS files are there, and new ones land, checked", async () => {
	const large = await m.repo();

	await m.git(large, "lfs", "install");
	await m.git(large, "lfs", "track", "*.bin");
	await m.git(large, "add", ".gitattributes");
	await commit(m, large, { "old.bin": "old\n" });
	const l = await worktree(m, large);

	assert.equal(await l.sh("cat old.bin; git status --porcelain"), "old");
	assert.equal(await l.git("status", "--porcelain"), "");

	const object =
		"$(find $(git rev-parse --git-dir)/lfs/objects -name $(sha256sum <new.bin | cut -c-64))";
	await l.sh(`echo new >new.bin; touch -d yesterday new.bin; git add -A
		chmod u+w ${object}; echo bad >${object}; git commit -qm new`);
	await refused(m, ["land", l.id], /missing or damaged/);

	await l.sh(`cat new.bin >${object}`);
	await m.write(`${large}/.git/info/exclude`, "toyon.local.json\n");
	await configure(m, large, { check: "grep -x new new.bin" });
	await m.ok("land", l.id);
	await m.ok("rm", l.id);
	assert.equal(await read(`${large}/new.bin`), "new\n");
	assert.match(await m.git(large, "show", "main:new.bin"), /^oid sha256/m);
	assert.equal(await m.git(large, "status", "--porcelain"), "");
	await m.git(large, "lfs", "fsck");
});

test("a file that only looks like an LFS pointer lands", async () => {
	const l = await worktree(m, await m.repo());
	const write = (version) =>
		l.sh(`printf 'version ${version}\\noid sha256:%064d\\nsize 1\\n' 1 >p`);

	await write("https://git-lfs.github.com/spec/v1");
	await refused(m, ["land", l.id], /missing or damaged/);
	await l.sh("git reset -q main");
	await write("https://example.test/v1");
	await m.ok("land", l.id);
});

test("LFS files land where lfs.storage says, or not at all", async () => {
	const large = await m.repo({
		files: { ".gitattributes": "*.bin filter=lfs" },
	});
	const storage = `${m.home}/storage`;

	await m.git(large, "config", "lfs.storage", storage);
	await m.git(large, "lfs", "install");
	const l = await worktree(m, large);

	await l.commit("new.bin");
	await refused(m, ["land", l.id], /lfs\.storage.*a link to/);
	await m.run(["ln", "-sT", storage, `${large}/.git/lfs`]);
	await m.ok("land", l.id);
	assert.equal(await read(`${large}/new.bin`), "new.bin\n");
});
