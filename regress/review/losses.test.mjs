// Text that no commit has, where git by itself would write over it.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { commit, configure, read, refused } from "../git/repo.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { contents, project, worktree } from "./support.mjs";

const m = await scriptedMachine();

const repo = await project(m, {
	".gitattributes": "*.nb filter=strip\n*.bat eol=crlf\n*.id ident\n",
	".gitignore": "toyon.local.json\n.env\n*.mine\ndata/\nvendor/\n",
	a: "a\n",
});

async function commitIgnored(file) {
	await m.write(`${repo}/${file}`, "theirs\n");
	await m.git(repo, "add", "-f", file);
	await m.git(repo, "commit", "-qm", file);
}

test("after a squash, the base's new file spares an ignored one", async () => {
	await configure(m, repo, { land: { method: "squash" } });
	const w = await worktree(m, repo);

	await w.sh("echo ours >one.mine; echo work >work");
	await commitIgnored("one.mine");
	const { warnings } = await m.json("land", w.id);

	assert.equal(await read(`${w.path}/one.mine`), "ours\n");
	assert.match(warnings[0], /one\.mine/);
	await w.sh("mv one.mine moved.mine");
	await m.ok("sync", w.id);
	assert.equal(await m.ok("diff", w.id), "");
});

test("a landing does not bring back what the user has deleted", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo more >>work");
	await fs.rm(`${repo}/work`);
	await refused(m, ["land", w.id], /work, which you deleted/);

	await m.git(repo, "restore", "work");
	await m.git(repo, "sparse-checkout", "set", "--no-cone", "/*", "!/work");
	await m.ok("land", w.id);
	await m.git(repo, "sparse-checkout", "disable");
	assert.equal(await read(`${repo}/work`), "work\nmore\n");
});

test("a sync spares an ignored file where a folder would go", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo ours >two.mine");
	await commitIgnored("two.mine/inner");
	await refused(m, ["sync", w.id], /ignored file two\.mine/);
	assert.equal(await read(`${w.path}/two.mine`), "ours\n");
});

test("a restore spares an ignored file that the branch has gained", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo ours >three.mine");
	await m.ok("archive", w.id);
	await m.git(repo, "switch", "-q", w.branch);
	await commitIgnored("three.mine");
	await m.git(repo, "switch", "-q", "main");
	await m.ok("restore", w.id);
	assert.equal(await read(`${w.path}/three.mine`), "ours\n");
});

test("an archive keeps what git would not give back as it was", async () => {
	const w = await worktree(m, repo);

	await w.sh(`git config filter.strip.clean 'sed /output/d'
		printf 'code\\noutput\\n' >book.nb; echo unix >run.bat; echo '$Id$' >a.id
		mkdir data vendor; echo list | tee data/modules.txt >vendor/modules.txt`);
	const { "vendor/modules.txt": _, ...files } = await contents(w.path);

	await m.ok("archive", w.id);
	await m.ok("restore", w.id);
	assert.deepEqual(await contents(w.path), files);
});

test("an archive keeps a virtualenv that is among other files", async () => {
	const w = await worktree(m, repo);

	await w.sh(`for d in plain mixed; do mkdir -p $d/lib; touch $d/pyvenv.cfg
		echo '*' >$d/.gitignore; done; echo mine >mixed/script.py`);
	await m.ok("archive", w.id);
	await m.ok("restore", w.id);
	await w.sh("test ! -e plain; grep mine mixed/script.py");
});

test("a rewind keeps an ignored file that the turn committed", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo secret >.env");
	await w.turn("echo >.gitignore; git add -A; git commit -qm all");
	await m.ok("rewind", w.id, "1");
	assert.equal(await read(`${w.path}/.env`), "secret\n");
});

test("a tracked file that is ignored stays deleted in a rewind", async () => {
	const w = await worktree(m, repo);

	await w.sh("rm one.mine");
	await w.turn("git checkout one.mine");
	await m.ok("rewind", w.id, "1");
	await w.sh("test ! -e one.mine");
});

test("a rewind keeps edits that git was told to overlook", async () => {
	const w = await worktree(m, repo);

	await w.turn("echo turn >a; git commit -qam turn");
	await w.sh("git update-index --assume-unchanged a; echo hidden >a");
	await m.ok("rewind", w.id, "1");
	await m.ok("rewind", w.id, "undo");
	assert.equal(await read(`${w.path}/a`), "hidden\n");
});

test("a file that is older than its attributes is rewound", async () => {
	const w = await worktree(m, repo);

	await w.turn(`printf 'dos\\r\\n' >a; touch -d 2020-01-01 a; git commit -qam dos
		echo 'a text' >>.gitattributes`);
	await m.ok("rewind", w.id, "1");
	assert.equal(await read(`${w.path}/a`), "a\n");
});

test("placeholders that a .gitignore reveals do not land", async () => {
	await commit(m, repo, {
		".gitignore": "/*\n!*.json*\n!.*\ntoyon.local.json\n",
	});
	const w = await worktree(m, repo);

	await w.sh("echo {} >new.json");
	await m.ok("land", w.id);
	assert.equal(await m.git(repo, "diff", "--name-only", "main^"), "new.json");

	await w.sh("echo skill >.claude/skills/new.json");
	await refused(m, ["rm", w.id], /uncommitted/);
	await w.sh("rm .claude/skills/new.json");
	await m.ok("rm", w.id);
});
