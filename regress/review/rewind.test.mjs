// Checkpoints, and going back to one.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { commit, read, refused } from "../git/repo.mjs";
import { said, script, turn, untilSaid } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { contents, project, worktree } from "./support.mjs";

const m = await scriptedMachine();

const repo = await project(m, { ".gitignore": ".env\n", a: "a\n", b: "b\n" });
const w = await worktree(m, repo);
const GIT_STATE = "git rev-parse HEAD; git ls-files --stage";

test("a rewind brings back every file, and can be undone", async () => {
	await w.sh("echo new >untracked; echo staged >a; git add a; echo more >>a");
	const [first, git] = [await contents(w.path), await w.sh(GIT_STATE)];

	await w.turn(`rm untracked b; mkdir -p b/deep; echo x >b/deep/:x
		chmod +x a; ln -s a link`);
	assert.equal(await w.sh(GIT_STATE), git);
	const second = await contents(w.path);

	await m.ok("restart");
	await w.turn("echo c >c; git add -A; git commit -qm c");
	await w.sh("echo mine >mine");
	const [last, lastGit] = [await contents(w.path), await w.sh(GIT_STATE)];
	await m.git(repo, "gc", "-q", "--prune=now");

	for (const [to, files] of [
		["1", first],
		["2", second],
		["undo", first],
		["r1", last],
	]) {
		await m.ok("rewind", w.id, to);
		assert.deepEqual(await contents(w.path), files, to);
		assert.equal(await w.sh(GIT_STATE), lastGit);
	}
	assert.deepEqual(
		(await m.json("checkpoints", w.id)).map(({ name }) => name),
		["1", "2", "r1", "r2", "r3", "r4"],
	);
	assert.match(
		said(await turn(m, w.id, script({ notes: true }))),
		/before turn 2 /,
	);
	await refused(m, ["rewind", w.id, "9"], /no checkpoint 9/);
	await refused(m, ["rewind", w.id, "../last"], /names no checkpoint/);
});

test("a rewind leaves alone what is ignored, then or now", async () => {
	await w.sh("echo secret >.env; echo old >data");
	await w.turn("echo data >.gitignore; echo new >data; echo edited >.env");
	await m.ok("rewind", w.id, "4");

	assert.equal(await read(`${w.path}/.gitignore`), ".env\n");
	assert.equal(await read(`${w.path}/.env`), "edited\n");
	assert.equal(await read(`${w.path}/data`), "new\n");
});

test("a rewind is refused in the middle of a turn", async () => {
	await m.ok("send", w.id, script({ say: "Busy" }, { hang: true }));
	await untilSaid(m, w.id, "Busy");
	await refused(m, ["rewind", w.id, "1"], /still at work/);
	await m.ok("cancel", w.id);
	await m.ok("rewind", w.id, "1");
});

test("messages that queue up each get a checkpoint", async () => {
	const { id, path } = await worktree(m, repo);

	for (const n of [1, 2, 3])
		await m.ok("send", id, script({ run: `git init -q in; echo ${n} >>a` }));
	await m.ok("wait", id);
	await m.ok("rewind", id, "3");
	assert.equal(await read(`${path}/a`), "a\n1\n2\n");
});

test("a checkpoint that fails is a row, and the message goes on", async () => {
	const refs = `${repo}/.git/refs/toyon/${w.id}/before`;

	await m.write(`${refs}/6.lock`, "");
	const events = await turn(m, w.id, "Still here");
	assert.match(said(events, "note"), /Turn 6 has no checkpoint/);
	assert.match(said(events), /Still here/);
	await fs.rm(`${refs}/6.lock`);
});

test("a rewind past a sync does not undo the base's work", async () => {
	const v = await worktree(m, repo);

	await v.turn("echo one >one; git add -A; git commit -qm one");
	await v.turn("echo two >two");
	await commit(m, repo, { b: "theirs\n" });
	await m.ok("sync", v.id);
	const synced = [await contents(v.path), await v.sh("git rev-parse HEAD")];

	await m.ok("rewind", v.id, "2");
	assert.equal(await v.sh("git status --porcelain"), "");
	assert.doesNotMatch(await m.ok("diff", v.id), /theirs|two/);

	await m.ok("rewind", v.id, "undo");
	assert.deepEqual(
		[await contents(v.path), await v.sh("git rev-parse HEAD")],
		synced,
	);
});

test("a sync works when a rewind has taken back what was staged", async () => {
	const v = await worktree(m, repo);

	await v.sh("echo own >own; git add own; git commit -qm own");
	await v.turn("echo staged >staged; git add staged");
	await m.ok("rewind", v.id, "1");
	await commit(m, repo, { b: "newer\n" });
	await m.ok("sync", v.id);
	assert.equal(await read(`${v.path}/b`), "newer\n");
});

test("a checkpoint leaves alone an index that git has written", async () => {
	const own = await worktree(m, repo);
	const index = '"$(git rev-parse --git-path index)"';
	const stamp = () => own.sh(`stat -c %y ${index}`);

	await own.sh("touch new; git add new; touch -d '1 hour ago' a");
	const written = await stamp();
	await turn(m, own.id, "Hello.");
	assert.equal(await stamp(), written);

	// One that is as old as the checkout is refreshed.
	await own.sh(`touch -d '1 hour ago' ${index}`);
	const old = await stamp();
	await turn(m, own.id, "Hello.");
	assert.notEqual(await stamp(), old);
});
