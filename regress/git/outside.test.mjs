// Nothing that an agent wrote runs outside: not by Toyon, not by an editor.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { refused, tripwire, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const wire = tripwire(m, "planted");
const repo = await m.repo({ files: { "a.txt": "a\n", "b.txt": "b\n" } });

for (const [key, value] of Object.entries({
	"core.fsmonitor": "./run.sh",
	"core.hooksPath": ".hooks",
	"diff.external": "./run.sh",
	"diff.text.textconv": "./run.sh",
	"diff.tool.command": "./run.sh",
	"filter.tidy.clean": "./run.sh; cat",
}))
	await m.git(repo, "config", key, value);

const w = await worktree(m, repo);
await m.write(`${w.path}/run.sh`, wire.script, { mode: 0o755 });

const NO_HOOKS = "core.hooksPath=/dev/null";
let looks = 0;

// What an editor does on opening the folder.  A file with a new time has git
// read it and write the index.
async function look(...options) {
	await m.run(["touch", "-d", `${++looks} hours ago`, `${w.path}/a.txt`]);
	for (const args of [["status"], ["diff"], ["diff", "HEAD"], ["show"]])
		await m.run(["git", "-C", w.path, ...options, ...args]);
}

async function assertSafe() {
	await m.ok("diff", w.id);
	await look();
	assert.ok(!wire.ran());
}

// The twin: with Toyon's setting overridden, the same plant does run.
async function assertArmedBy(...settings) {
	await look(...settings.flatMap((setting) => ["-c", setting]));
	assert.ok(wire.ran(), settings.join());
	await wire.reset();
}

test("hooks and fsmonitor among the files do not run", async () => {
	await w.sh(`mkdir .hooks
		for hook in post-index-change reference-transaction post-checkout; do
			cp run.sh .hooks/$hook
		done`);
	await w.commit("c.txt");
	await assertSafe();
	await assertArmedBy("core.hooksPath=.hooks");
	await assertArmedBy("core.fsmonitor=./run.sh");
});

test("the user's filters and diff drivers do not run the files", async () => {
	await w.sh(`printf 'a.txt filter=tidy diff=text\\nb.txt diff=tool\\n' >.gitattributes
		git add -A; git commit -qm attributes; echo changed | tee a.txt b.txt c.txt`);
	await assertSafe();
	assert.equal((await w.git("diff")).match(/^\+changed/gm).length, 3);

	await assertArmedBy("filter.tidy.clean=./run.sh; cat");
	await assertArmedBy("diff.tool.command=./run.sh");
	await assertArmedBy("diff.external=./run.sh");
});

test("the private directory's config and hooks do not run", async () => {
	await w.sh(`for key in core.fsmonitor uploadpack.packObjectsHook \
		    core.alternateRefsCommand filter.tidy.smudge; do
			git config $key $PWD/run.sh
		done`);
	await w.commit("d.txt");
	await assertSafe();
});

test("a committed repository's config does not run", async () => {
	await w.sh(`git init -q nested; cd nested; echo f >f; git add f; git commit -qm f
		git config filter.own.clean "$PWD/../run.sh; cat"
		echo '* filter=own' >.git/info/attributes; touch -d yesterday f; cd ..
		printf '[submodule "n"]\\npath = nested\\nurl = ./n\\nignore = none\\n' >.gitmodules`);
	await w.commit("e.txt");
	await m.run(["touch", "-d", "2 days ago", `${w.path}/nested/f`]);
	await assertSafe();

	for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"])
		await w.git("-c", NO_HOOKS, "update-index", flag, "nested");
	await assertArmedBy(NO_HOOKS);
});

test("nor does one that came in by the user's own commit", async () => {
	await w.git("commit", "-q", "--allow-empty", "-m", "The user's");
	await w.sees("HEAD", await w.tip());
	await m.ok("diff", w.id);
	await wire.reset();

	await m.run(["touch", "-d", "3 days ago", `${w.path}/nested/f`]);
	await assertSafe();
});

test("nor one that the user stages, even with Toyon stopped", async () => {
	await w.sh(`cp -a nested 'sécond one'
		printf '[submodule "s"]\\npath = sécond one\\nignore = none\\n' >>.gitmodules`);
	await m.ok("stop");
	await w.git("add", "sécond one");
	await m.run(["touch", "-d", "4 days ago", `${w.path}/sécond one/f`]);
	await look();
	assert.ok(!wire.ran());

	await w.git("-c", NO_HOOKS, "update-index", "--force-remove", "sécond one");
	await w.git("-c", NO_HOOKS, "add", "sécond one");
	await assertArmedBy(NO_HOOKS);
	await w.git("update-index", "--force-remove", "sécond one");
	await w.sh("rm -rf 'sécond one'");
});

test("a commit that would write into .git is not taken in", async () => {
	const before = await w.tip();

	await w.sh(`blob=$(git hash-object -w run.sh)
		inner=$(printf '100755 blob %s\\tconfig\\n' $blob | git mktree)
		tree=$(printf '040000 tree %s\\t.git\\n' $inner | git mktree)
		git update-ref HEAD $(git commit-tree -p HEAD -m bad $tree)`);
	await refused(m, ["land", w.id], /malformed/);
	assert.equal(await w.tip(), before);

	await w.sh("git update-ref HEAD HEAD~");
	await m.ok("diff", w.id);
	await m.git(repo, "-c", "core.fsmonitor=false", "fsck", "--strict");
});

test("removing the worktree runs nothing", async () => {
	await refused(m, ["rm", w.id], /has not landed/);
	await m.ok("rm", "--force", w.id);
	assert.ok(!wire.ran());
});

test("nor does a hook run as it lands in the main checkout", async () => {
	const other = await m.repo();

	await m.git(other, "config", "core.hooksPath", ".hooks");
	const planter = await worktree(m, other);
	for (const hook of ["post-index-change", "reference-transaction"])
		await m.write(`${planter.path}/.hooks/${hook}`, wire.script, {
			mode: 0o755,
		});
	await m.ok("land", planter.id);
	assert.ok(!wire.ran());

	await m.git(other, "branch", "mine");
	assert.ok(wire.ran());
});
