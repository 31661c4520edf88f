// Doctor proves the walls, and where none can be built nothing runs (S8).

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { bin, machine, succeeded } from "../lib/machine.mjs";

const WALLS = [
	"sandbox",
	"files",
	"home",
	"token",
	"protected paths",
	"shared git",
	"environment",
	"processes",
	"system calls",
	"unix sockets",
	"network",
];

async function doctor(m) {
	const { code, stdout } = await m.ctl(["doctor", "--json"]);
	const rows = JSON.parse(stdout);

	return {
		code,
		rows: Object.fromEntries(rows.map((row) => [row.name, row])),
		failed: rows.filter((row) => !row.ok).map((row) => row.name),
	};
}

async function assertNothingLeft(m) {
	const found = await m.run(["find", m.dir, "-name", "*doctor*"]);

	assert.equal(succeeded(found, "find"), "");
}

async function assertNothingRuns(m, w, fix) {
	for (const agent of [true, false]) {
		const { code, stderr } = await m.sh(w.id, `: >${w.path}/ran`, { agent });

		assert.equal(code, 1);
		assert.match(stderr, fix);
	}
	assert.ok(!existsSync(`${w.path}/ran`));
}

// Gives the machine a PATH of one folder, with just these programs.
async function pathWith(m, ...programs) {
	const dir = `${m.dir}/bin`;

	await fs.mkdir(dir);
	for (const name of [...programs, "setpriv"])
		await fs.symlink(await whereIs(m, name), `${dir}/${name}`);
	m.env.PATH = dir;
	return dir;
}

async function whereIs(m, name) {
	return succeeded(await m.run(["which", name]), `which ${name}`);
}

test("doctor tries each wall, and leaves nothing behind", async (t) => {
	const m = await machine(t);

	for (const { code, rows, failed } of await Promise.all([
		m.ok("start").then(() => doctor(m)),
		m.ok("start").then(() => doctor(m)),
	])) {
		assert.deepEqual(failed, []);
		assert.equal(code, 0);
		for (const name of [...WALLS, "git", "bwrap", "npm"])
			assert.ok(rows[name], name);
		assert.match(rows["process engine"].detail, /Landlock \d+, seccomp/);
	}
	await assertNothingLeft(m);
	assert.deepEqual(await m.json("ls"), []);
});

test("doctor notices a wall that does not hold", async (t) => {
	const m = await machine(t);
	const real = await whereIs(m, "bwrap");

	// This bubblewrap takes the stand-in home away again.
	await m.write(
		`${m.dir}/bin/bwrap`,
		`#!/bin/sh
		[ "$1" = --args ] || exec ${real} "$@"
		exec ${real} "$1" "$2" --ro-bind ${m.home} ${m.home} "$3"`,
		{ mode: 0o755 },
	);
	m.env.TOYON_HOME = `${m.dir}/toyon`;
	m.env.PATH = `${m.dir}/bin:${m.env.PATH}`;

	const { code, rows, failed } = await doctor(m);
	assert.equal(code, 1);
	assert.deepEqual(failed, ["home"]);
	assert.match(rows.home.detail, /should be refused/);
});

test("without bubblewrap nothing runs, and the message names the fix", async (t) => {
	const m = await machine(t);
	const w = await m.worktree(await m.repo());

	await m.ok("stop");
	await pathWith(m, "git", "find");
	await assertNothingRuns(m, w, /apt install bubblewrap/);

	const { code, rows, failed } = await doctor(m);
	assert.equal(code, 1);
	assert.deepEqual(failed, ["bwrap", "npm", "sandbox"]);
	assert.match(rows.sandbox.detail, /apt install bubblewrap/);
	await assertNothingLeft(m);
});

test("doctor misses ripgrep once OpenCode is installed", async (t) => {
	const m = await machine(t);

	await pathWith(m, "git", "bwrap");
	assert.equal((await doctor(m)).rows.rg, undefined);

	await fs.mkdir(`${m.toyonHome}/agents/opencode`, { recursive: true });
	const { rows } = await doctor(m);
	assert.equal(rows.rg?.ok, false);
	assert.match(rows.rg.detail, /OpenCode.*apt install ripgrep/);
});

test("without user namespaces nothing runs, and the message names the fix", async (t) => {
	const m = await machine(t);
	const w = await m.worktree(await m.repo());
	const fix = /sysctl -w user\.max_user_namespaces/;

	// The limit belongs to the namespace that unshare has just made.
	await m.ok("stop");
	const started = await m.run([
		...["unshare", "--map-root-user", "sh", "-ec"],
		'echo 0 >/proc/sys/user/max_user_namespaces; exec "$0" start',
		`${bin}/toyonctl`,
	]);
	succeeded(started, "start");
	await assertNothingRuns(m, w, fix);

	const { code, rows, failed } = await doctor(m);
	assert.equal(code, 1);
	assert.deepEqual(failed, ["sandbox"]);
	assert.match(rows.sandbox.detail, fix);
	await assertNothingLeft(m);
});
