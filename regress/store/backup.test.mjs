// A backup of the home names a spare that has since become a worktree.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { machine, until } from "../lib/machine.mjs";
import { spareOf } from "../settings/support.mjs";
import { refused, sh } from "./support.mjs";

async function backUp(m) {
	await m.ok("stop");
	await m.run(["cp", "-a", m.toyonHome, `${m.home}/backup`]);
	return `${m.home}/backup`;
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
	await m.ok("stop");
	const refs = await m.git(repo, "for-each-ref");

	await fs.rename(m.toyonHome, `${m.home}/newer`);
	await fs.rename(backup, m.toyonHome);
	await refused(m, ["new", "--project", repo], /does not know.*try again/);
	assert.equal(await m.git(repo, "for-each-ref"), refs);
	assert.notEqual((await m.worktree(repo)).id, spare);
});
