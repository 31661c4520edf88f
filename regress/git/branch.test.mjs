// Commit, sync and check: what comes between the work and its landing.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { only, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { commit, read, refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const check = "echo looking; test ! -e broken.txt";
const repo = await m.repo({
	files: {
		".gitignore": "*.log\n",
		"a.txt": "a\n",
		"b.txt": "1\n2\n3\n4\n5\n",
		"toyon.json": JSON.stringify({ check }),
	},
});
await scriptedAgent(m);
const w = await worktree(m, repo, "--agent", "scripted");

async function checks() {
	const rows = only(await m.events(w.id), "check");

	for (const { time } of rows) assert.match(String(time), /^\d{4}-.*Z$/);
	return rows;
}
const lastCheck = async () => (await m.json("show", w.id)).check;

async function lastMessage() {
	await m.ok("wait", w.id);
	return only(await m.events(w.id), "user").at(-1).text;
}

test("the check follows a turn only if files changed", async () => {
	await turn(m, w.id, script({ say: "nothing" }));
	assert.equal(await lastCheck(), null);

	await turn(m, w.id, script({ run: "echo c >c.txt" }));
	await turn(m, w.id, script({ run: "echo ignored >c.log" }));
	assert.deepEqual(
		(await checks()).map((row) => [row.state, row.output]),
		[["passed", "looking\n"]],
	);
});

test("a failure shows, outlasts a restart, and can go to the agent", async () => {
	await turn(m, w.id, script({ run: "touch broken.txt" }));
	assert.match(await m.ok("chat", w.id), /failed: .*looking.*check --fix/s);
	await m.ok("restart");
	assert.equal((await lastCheck()).state, "failed");

	await m.ok("check", "--fix", w.id);
	assert.match(await lastMessage(), /failed with exit code 1.*looking/s);
	assert.equal((await checks()).length, 2);

	await refused(m, ["check", w.id], /looking.*the check failed/s);
	await w.sh("rm broken.txt");
	assert.equal((await m.json("check", "--fix", w.id)).sent, false);
	assert.equal((await lastCheck()).state, "passed");
});

test("commit takes all that is uncommitted, once", async () => {
	const done = await m.json("commit", w.id, "-m", "Add c");

	assert.equal(done.commit, await w.tip());
	assert.equal(await w.git("log", "-1", "--format=%s"), "Add c");
	assert.equal(await w.sh("git status --porcelain"), "");
	assert.equal(await m.ok("commit", w.id), "Nothing to commit.");
});

test("sync merges the base, and leaves uncommitted work as it is", async () => {
	assert.equal((await m.json("sync", w.id)).state, "current");
	await w.sh("echo edited >c.txt");
	await commit(m, repo, { "base.txt": "base\n" });

	assert.equal((await m.json("sync", w.id)).state, "merged");
	assert.equal(await read(`${w.path}/base.txt`), "base\n");
	assert.equal(await w.sh("git status --porcelain"), "M c.txt");
	await w.git("merge-base", "--is-ancestor", "main", "HEAD");
	await until(async () => (await w.notes(/merged main/)).length === 1);
});

test("uncommitted work that is in the way is committed first", async () => {
	await w.sh("sed -i s/1/one/ b.txt");
	await commit(m, repo, { "b.txt": "1\n2\n3\n4\nfive\n" });
	await m.ok("sync", w.id);
	assert.equal(await read(`${w.path}/b.txt`), "one\n2\n3\n4\nfive\n");
});

test("sync writes over no ignored file", async () => {
	await m.write(`${repo}/c.log`, "the base's\n");
	await m.git(repo, "add", "-f", "c.log");
	await m.git(repo, "commit", "-qm", "Track a log");
	await refused(m, ["sync", w.id], /overwrite the ignored file c\.log/);
	assert.equal(await read(`${w.path}/c.log`), "ignored\n");

	await w.sh("rm c.log");
	await m.ok("sync", w.id);
});

test("a conflict stays, can go to the agent, and commit ends it", async () => {
	await w.sh("echo ours >a.txt");
	await commit(m, repo, { "a.txt": "theirs\n" });
	await refused(m, ["sync", w.id], /sync --fix/);
	assert.match(
		await read(`${w.path}/a.txt`),
		/<<<<<<<.*ours.*theirs\n>{7} main$/ms,
	);
	await m.ok("wait", w.id);
	assert.match(await m.ok("ls"), /CONFLICT/);
	await refused(m, ["commit", w.id], /a\.txt still has a conflict/);

	const { body } = await m.api("POST", `/worktrees/${w.id}/sync?fix=true`);

	assert.deepEqual(body.conflicts, ["a.txt"]);
	assert.match(await lastMessage(), /conflicts.*a\.txt/s);

	await w.sh("echo both >a.txt");
	await m.ok("commit", w.id);
	assert.equal((await m.json("sync", w.id)).state, "current");
	await until(async () => !(await m.json("show", w.id)).conflict);
});

test("sync takes no tag for the base, and an abort ends the conflict", async () => {
	const conflict = async () => (await m.json("show", w.id)).conflict;

	await m.git(repo, "tag", "main");
	await w.sh("echo mine >a.txt");
	await commit(m, repo, { "a.txt": "again\n" });
	await refused(m, ["sync", w.id], /sync --fix/);
	await until(conflict);

	await w.sh("git merge --abort");
	await m.git(repo, "tag", "-d", "main");
	await commit(m, repo, { "later.txt": "makes it sync\n" });
	await until(async () => !(await conflict()));
});

test("a check that fails on the base too can be given up, as the refusal says", async () => {
	const scripts = { lint: "false" };
	const files = { "package.json": JSON.stringify({ scripts }) };
	const linted = await m.repo({ files });
	const other = await worktree(m, linted);

	await other.sh("echo new >new.txt");
	await refused(m, ["land", other.id], /on main too.*null.*toyonctl settings/s);

	await m.write(`${linted}/toyon.json`, '{ "check": null }');
	await m.ok("open", "--yes", linted);
	await m.ok("land", other.id);
	assert.equal((await m.json("show", other.id)).check, null);
});
