// What a user moves or deletes by hand.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { isAlive, start } from "../daemon/support.mjs";
import { said, turn } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { spareOf } from "../settings/support.mjs";
import { faults, read, refused, sh } from "./support.mjs";

const m = await scriptedMachine();

const SETTINGS = '{"model": "ours"}\n';
let repo = await m.repo({
	files: { "README.md": "hello\n", ".claude/settings.json": SETTINGS },
});
const make = () => m.worktree(repo, "--agent", "scripted");
const remove = (file) => fs.rm(file, { recursive: true });
const files = () => `${m.toyonHome}/worktrees/${id}/files`;
const { id, branch } = await make();
const { id: shelved } = await make();

await sh(m, shelved, "echo shelved >draft");
await m.ok("archive", shelved);
await sh(m, id, "echo one >one && git add one && git commit -qm One");
await sh(m, id, "echo stashed >one && git stash -q && echo draft >draft");
await turn(m, id, "hello");

async function assertWhole() {
	const status = "git status --short && git log -1 --format=%s && cat draft";

	assert.equal(await sh(m, id, status), "?? draft\nOne\ndraft");
	assert.equal(await m.git(files(), "status", "--short"), "?? draft");
	assert.equal(await read(`${files()}/.claude/settings.json`), SETTINGS);
	assert.match(await m.ok("diff", id), /\+draft/);
}

const advice = new RegExp(`has gone.*toyonctl restore ${id}`);

test("a folder that was moved is missed, until it is moved back", async () => {
	await refused(m, ["restore", id], /not archived/);
	await fs.rename(files(), `${m.home}/away`);
	await refused(m, ["exec", id, "--", "true"], advice);
	await refused(m, ["diff", id], advice);
	await refused(m, ["rm", id], advice);
	assert.match(await faults(m), advice);

	await fs.rename(`${m.home}/away`, files());
	await assertWhole();
});

test("a deleted folder is made again, uncommitted work and all", async () => {
	await remove(files());
	await m.ok("restore", id);
	await assertWhole();
	assert.match(await sh(m, id, "git stash list"), /One/);
});

test("so is a private git directory, and no file changes", async () => {
	await remove(`${files()}/../git`);
	await refused(m, ["commit", id], /git directory/, advice);
	await fs.writeFile(`${files()}/README.md`, "edited\n");
	await m.ok("restore", id);
	assert.equal(await read(`${files()}/README.md`), "edited\n");
	await sh(m, id, "git checkout README.md");
	await assertWhole();
});

test("so is all of it, after git has pruned it, with Toyon stopped", async () => {
	await m.ok("stop");
	await remove(path.dirname(files()));
	await m.git(repo, "worktree", "prune");
	await refused(m, ["archive", id], advice);
	await m.ok("restore", id);
	await assertWhole();
});

test("what is made again has the newest work that was saved", async () => {
	const { id, path: folder } = await make();

	for (const save of [
		() => m.ok("diff", id),
		() => turn(m, id, "hello").then(() => m.ok("wait", id)),
		() => m.ok("diff", id),
		() => m.ok("archive", id),
	]) {
		await sh(m, id, "echo more >>draft");
		const draft = await read(`${folder}/draft`);

		await save();
		await m.ok("stop");
		await remove(existsSync(folder) ? folder : path.dirname(folder));
		await m.ok("restore", id);
		assert.equal(await read(`${folder}/draft`), draft);
	}
	await m.ok("rm", "--force", id);
});

test("a lock that the user left is named, and stays", async () => {
	const other = await m.repo({ files: { "README.md": "other\n" } });

	await fs.writeFile(`${other}/.git/config.lock`, "");
	await refused(m, ["new", "--project", other], /could not lock config/);
	assert.ok(existsSync(`${other}/.git/config.lock`));
	await m.ok("close", other);
});

test("a deleted branch comes back", async () => {
	await m.git(repo, "update-ref", "-d", `refs/heads/${branch}`);
	await m.ok("diff", id);
	assert.equal(await m.git(repo, "log", "-1", "--format=%s", branch), "One");
	await assertWhole();
});

test("a copy of a project is another project, which can be closed", async () => {
	const copy = `${m.home}/copy`;

	await m.run(["cp", "-a", repo, copy]);
	await m.ok("open", "--yes", "--no-browser", copy);
	assert.equal((await m.json("projects")).length, 2);
	assert.equal((await m.json("show", id)).project, repo);

	await m.ok("close", copy);
	await refused(m, ["close", copy], /is not open/);
	assert.equal((await m.json("projects")).length, 1);
});

test("a moved project keeps its worktrees, chats and rules", async () => {
	const [before] = await m.json("projects");
	const moved = `${m.home}/moved "here"`;

	await m.ok("allow", "--project", repo, "host", "kept.example");
	await fs.rename(repo, moved);
	for (const args of [
		["diff", id],
		["exec", id, "--", "true"],
		["restore", shelved],
		["new", "--project", repo],
	])
		await refused(m, args, /has gone.*open it at its new place/);
	assert.match(await faults(m), /toyonctl close/);

	repo = moved;
	await m.ok("open", "--yes", "--no-browser", repo);
	assert.deepEqual(await m.json("projects"), [
		{ ...before, name: path.basename(repo), path: repo },
	]);
	await until(async () => (await read(`${files()}/.git`)).includes(repo));
	await assertWhole();
	assert.match(await m.ok("walls", id), /kept\.example/);
	assert.match(said(await m.events(id)), /Heard: hello/);
});

test("a copy of the home leaves the original's worktrees alone", async (t) => {
	const env = { TOYON_HOME: `${m.home}/twin`, TOYON_PORT: m.port + 100 };
	const twin = (...args) => m.ctl(args, { env });
	const refs = () => m.git(repo, "for-each-ref");
	const spare = await spareOf(m, repo);

	t.after(() => twin("stop"));
	await m.ok("stop");
	await m.run(["cp", "-a", m.toyonHome, env.TOYON_HOME]);
	const before = await refs();

	for (const args of [
		["diff", id],
		["exec", id, "--", "true"],
		["restore", shelved],
		["rm", shelved],
	])
		assert.match((await twin(...args)).stderr, /is a copy.*belongs to/);
	for (const doomed of [id, shelved])
		assert.equal((await twin("rm", "--force", doomed)).code, 0);
	assert.equal(await refs(), before);
	await assertWhole();

	const own = (await twin("new", "--project", repo)).stdout.trim();

	assert.equal((await make()).id, spare);
	assert.equal((await twin("rm", own)).code, 0);
	await m.ok("rm", spare);
});

test("Toyon stops when its home is moved, and works at the new place", async () => {
	const [pid, old] = [await start(m), m.toyonHome];

	await fs.rename(old, `${m.home}/elsewhere`);
	await until(() => !isAlive(pid));
	assert.ok(!existsSync(old));

	m.env.TOYON_HOME = `${m.home}/elsewhere`;
	await assertWhole();
	await until(async () =>
		(await read(`${m.toyonHome}/worktrees/${shelved}/etc/gitfile`)).includes(
			m.toyonHome,
		),
	);
	assert.equal(said(await turn(m, id, "again")), "Heard: again");
	await m.git(repo, "worktree", "prune");
	await m.ok("restore", shelved);
	assert.equal(await sh(m, shelved, "git status --short"), "?? draft");
	await m.ok("land", shelved, "-m", "Shelved");
	assert.equal(await read(`${repo}/draft`), "shelved\n");
	await m.ok("rm", shelved);
});

test("closing archives the worktrees, and restoring one opens it", async () => {
	assert.deepEqual((await m.json("close", repo)).archived, [id]);
	await m.ok("restart");
	assert.deepEqual([await m.json("projects"), await m.json("ls")], [[], []]);

	await m.ok("restore", id);
	assert.equal((await m.json("projects")).length, 1);
	await assertWhole();
});

test("a worktree that cannot be archived keeps its project open", async () => {
	const other = await m.repo();
	const all = [];

	while (all.length < 5) all.push(await m.worktree(other));
	const [stuck, ...rest] = all;

	for (const w of all) await fs.writeFile(`${w.path}/draft`, w.id);
	await m.git(stuck.path, "switch", "-qc", "elsewhere");
	await refused(m, ["close", other], /stays open.*switch back/);
	for (const w of rest.slice(0, 3))
		assert.equal((await m.json("show", w.id)).state, "archived");

	await m.git(stuck.path, "switch", "-q", stuck.branch);
	assert.equal((await m.json("close", other)).archived[0], stuck.id);
	for (const w of all)
		assert.equal(
			await m.git(other, "show", `refs/toyon/${w.id}/archive:draft`),
			w.id,
		);
});

test("a project that has gone can be closed, and no file is lost", async () => {
	await fs.rename(repo, `${m.home}/unplugged`);
	await m.ok("close", repo);
	assert.deepEqual([await m.json("projects"), await m.json("ls")], [[], []]);

	await fs.rename(`${m.home}/unplugged`, repo);
	await m.ok("restore", id);
	await assertWhole();
});

test("Toyon stops when its home is deleted, and starts afresh", async () => {
	const pid = await start(m);

	await fs.rm(`${m.toyonHome}/daemon.lock`);
	await until(() => !isAlive(pid));
	await m.run(["chmod", "-R", "u+w", m.toyonHome]);
	await remove(m.toyonHome);
	assert.deepEqual(await m.json("ls"), []);
	await m.worktree(repo);
	assert.equal(await m.git(repo, "log", "-1", "--format=%s", branch), "One");
});
