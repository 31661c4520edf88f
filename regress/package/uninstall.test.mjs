// Uninstalling loses no work, and leaves nothing of Toyon's in a repository.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { script, scriptedAgent, untilSaid } from "../lib/agents.mjs";
import { bin, machine, root, run, succeeded } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";

const WORK = `
	echo stashed >a && git stash -q
	git switch -qc side && echo side >a && git commit -qam Side && git switch -q -
	echo committed >a && git commit -qam Work
	echo staged >a && git add a && echo uncommitted >a && echo new >untracked
	echo precious >notes.local && mkdir node_modules && echo junk >node_modules/x
	mkdir data && git init -q data/nested`;

const filesIn = async (folder) =>
	succeeded(await run(["find", folder, "!", "-type", "d"]), "find")
		.split("\n")
		.map((file) => file.slice(folder.length + 1))
		.filter((file) => !file.includes("/.git/"));

test("all work is kept, from open and archived worktrees alike", async (t) => {
	const m = await machine(t);
	const repo = await m.repo({
		files: {
			a: "start\n",
			".gitignore": "*.local\nnode_modules\ndata\n.env\n",
		},
	});

	await m.write(`${repo}/.env`, "COPIED=1\n");
	const open = await m.worktree(repo, "--title", "open");
	const shelved = await m.worktree(repo, "--title", "shelved");
	const clean = await m.worktree(repo, "--title", "clean");

	succeeded(await m.sh(open.id, `set -e; ${WORK}`), "work");
	succeeded(await m.sh(shelved.id, "echo 1 >a; git stash; echo 2 >a"), "work");
	await m.ok("archive", shelved.id);
	await m.write(`${m.toyonHome}/mine.txt`, "the user's own");

	const { branches, folders } = await m.json("uninstall", "--yes");
	const held = {};

	await m.git(repo, "gc", "-q", "--prune=now");
	for (const branch of branches)
		held[branch] = await m.git(repo, "show", `${branch}:a`);
	assert.deepEqual(held, {
		[open.branch]: "committed",
		[`${open.branch}-side`]: "side",
		[`${open.branch}-staged`]: "staged",
		[`${open.branch}-stash`]: "stashed",
		[`${open.branch}-uncommitted`]: "uncommitted",
		[shelved.branch]: "start",
		[`${shelved.branch}-stash`]: "1",
		[`${shelved.branch}-uncommitted`]: "2",
		[clean.branch]: "start",
	});
	await m.git(repo, "show", `${open.branch}-uncommitted:untracked`);

	assert.deepEqual(folders, [`${m.toyonHome}/kept/${open.id}`]);
	assert.ok(fs.existsSync(`${folders[0]}/data/nested/.git/HEAD`));
	assert.deepEqual((await filesIn(m.toyonHome)).sort(), [
		`kept/${open.id}/notes.local`,
		"mine.txt",
	]);

	assert.ok(!fs.existsSync(`${repo}/.git/worktrees`));
	assert.equal(await m.git(repo, "for-each-ref", "refs/toyon"), "");
	assert.equal(await m.git(repo, "status", "--porcelain"), "");
	await m.git(repo, "fsck", "--no-dangling");
	assert.equal((await m.ctl(["status"])).code, 1);
});

test("it lists, asks, and stops at work that it cannot keep", async (t) => {
	const m = await machine(t);
	const repo = await m.repo();
	const { id, path } = await m.worktree(repo);
	const terminal = onTerminal(m, [`${bin}/toyonctl`, "uninstall"]);

	await terminal.shows(new RegExp(`${id}[^?]*${m.toyonHome}[^?]*Toyon\\?`));
	terminal.type("n\n");
	assert.equal((await terminal.ended).code, 1);
	assert.match((await m.ctl(["uninstall"])).stderr, /add --yes/);

	await m.write(`${path}/made`, "work");
	await m.git(path, "switch", "-q", "--detach");
	assert.match(
		(await m.ctl(["uninstall", "-y"])).stderr,
		new RegExp(`cannot keep the work of ${id}: .*switch back`),
	);
	assert.ok(fs.existsSync(`${path}/made`));

	fs.rmSync(repo, { recursive: true });
	await m.ok("uninstall", "-y");
	assert.ok(fs.existsSync(`${m.toyonHome}/kept/${id}/files/made`));
});

test("it ends a turn, runs the teardown, and undoes Tailscale's forwarding", async (t) => {
	const m = await machine(t);
	const teardown = ["echo torn >torn.log"];
	const repo = await m.repo({
		files: {
			"toyon.json": JSON.stringify({ teardown }),
			".gitignore": "*.log\n",
		},
	});
	const served = () => fs.readFileSync(`${m.home}/tailscale.json`, "utf8");

	await m.write(
		"bin/tailscale",
		`#!/bin/sh\nexec node ${root}/regress/fixtures/tailscale.mjs "$@"\n`,
		{ mode: 0o755 },
	);
	await m.write(
		"tailscale.json",
		JSON.stringify({
			backend: "Running",
			name: "desk.tail1.ts.net.",
			served: {},
		}),
	);
	m.env.PATH = `${m.home}/bin:${m.env.PATH}`;
	await scriptedAgent(m);
	const { id, branch } = await m.worktree(repo, "--agent", "scripted");

	await m.ok(
		"send",
		id,
		script({ run: "echo half >done" }, { say: "More." }, { run: "sleep 600" }),
	);
	await untilSaid(m, id, "More.");
	await m.ok("remote", "--tailscale");
	assert.match(served(), /Proxy/);

	await m.ok("uninstall", "-y");
	assert.equal(await m.git(repo, "show", `${branch}-uncommitted:done`), "half");
	assert.ok(fs.existsSync(`${m.toyonHome}/kept/${id}/torn.log`));
	assert.doesNotMatch(served(), /Proxy/);
});

test("a record that the daemon cannot read keeps the folder there", async (t) => {
	const m = await machine(t);
	const file = await m.write(".toyon/worktrees/abcdefgh/files/made", "work");

	await m.write(".toyon/state/worktrees/abcdefgh.json", "{");
	assert.match((await m.ctl(["uninstall", "-y"])).stderr, /still has records/);
	assert.ok(fs.existsSync(file));
});

test("a worktree whose record has gone keeps its files", async (t) => {
	const m = await machine(t);
	const { id, path } = await m.worktree(await m.repo());

	await m.write(`${path}/made`, "work");
	await m.ok("stop");
	fs.rmSync(`${m.toyonHome}/state/worktrees/${id}.json`);

	const { folders } = await m.json("uninstall", "-y");
	assert.deepEqual(folders, [`${m.toyonHome}/kept/${id}`]);
	assert.ok(fs.existsSync(`${folders[0]}/files/made`));
});

test("it removes what make install wrote, and nothing beside it", async (t) => {
	const m = await machine(t);
	const prefix = `${m.home}/my apps`;
	const ok = async (...argv) => succeeded(await m.run(argv), argv.join(" "));

	await m.write(`${prefix}/bin/other`, "");
	await ok("make", "-C", root, "install", `PREFIX=${prefix}`);

	await ok("cp", "-R", prefix, `${prefix} copy`);
	assert.match(await ok(`${prefix} copy/bin/toyon`, "uninstall", "-y"), /stay/);

	await ok(`${prefix}/bin/toyon`, "start");
	assert.match(await ok(`${prefix}/bin/toyon`, "uninstall", "-y"), /toyond\.8/);
	assert.deepEqual(await filesIn(prefix), ["bin/other"]);
	assert.ok(!fs.existsSync(`${prefix}/share/toyon`));
	assert.ok(!fs.existsSync(m.toyonHome));
});
