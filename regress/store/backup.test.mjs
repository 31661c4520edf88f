// A backup of the home is older than what the repository holds.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { worktree } from "../git/repo.mjs";
import { machine, until } from "../lib/machine.mjs";
import { spareOf } from "../settings/support.mjs";
import { refused, sh } from "./support.mjs";

async function backUp(m) {
	await m.ok("stop");
	await m.run(["cp", "-a", m.toyonHome, `${m.home}/backup`]);
	return `${m.home}/backup`;
}

async function putBack(m, backup) {
	await m.ok("stop");
	await fs.rename(m.toyonHome, `${m.home}/newer`);
	await fs.rename(backup, m.toyonHome);
}

test("a backup that is started elsewhere spares the archive", async (t) => {
	const m = await machine(t);
	const repo = await m.repo();

	await m.ok("open", "--yes", "--no-browser", repo);
	const spare = await spareOf(m, repo);
	const env = { TOYON_HOME: await backUp(m), TOYON_PORT: m.port + 100 };
	const record = `${env.TOYON_HOME}/worktrees/${spare}`;

	// A repository with submodules has a spare with no checkout.
	await fs.rm(`${record}/etc`, { recursive: true });
	assert.equal((await m.worktree(repo)).id, spare);
	await sh(m, spare, "echo draft >draft");
	await m.ok("archive", spare);

	await m.ctl(["open", "--no-browser", repo], { env });
	await until(() => fs.access(record).then(() => false, Boolean));
	await m.ctl(["stop"], { env });

	await m.ok("restore", spare);
	assert.equal(await sh(m, spare, "cat draft"), "draft");
});

test("a backup that is put back spares the branch", async (t) => {
	const m = await machine(t);
	const repo = await m.repo();

	await m.ok("open", "--yes", "--no-browser", repo);
	const spare = await spareOf(m, repo);
	const backup = await backUp(m);

	assert.equal((await m.worktree(repo)).id, spare);
	await sh(m, spare, "git commit -q --allow-empty -m Work");
	await m.ok("archive", spare);
	await putBack(m, backup);
	const refs = await m.git(repo, "for-each-ref");

	await refused(m, ["new", "--project", repo], /does not know.*try again/);
	assert.equal(await m.git(repo, "for-each-ref"), refs);
	assert.notEqual((await m.worktree(repo)).id, spare);
});

test("commits that are newer than the backup get a branch", async (t) => {
	const m = await machine(t);
	const repo = await m.repo();
	const w = await worktree(m, repo);
	const kept = () =>
		m.git(repo, "branch", "--format=%(objectname)", "--list", `${w.branch}-*`);

	await w.commit("dropped");
	await w.sh("git reset -q --hard HEAD~");
	await w.settled();
	assert.equal(await kept(), "");

	const backup = await backUp(m);
	const newer = await w.commit("newer");

	await putBack(m, backup);
	await m.ok("diff", w.id);
	assert.equal(await kept(), newer);
});
