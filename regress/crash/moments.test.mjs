// Kills at moments too brief for chance to find often.  A script stands before
// git on the daemon's PATH, and acts once in the place of a chosen command.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { child, family, isAlive } from "../daemon/support.mjs";
import { said } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { eventually, kill, processes, rowsOf } from "./support.mjs";
import { World } from "./world.mjs";

let m, world, w, gitDir;

before(async () => {
	m = await machine();
	const git = (await m.run(["sh", "-c", "command -v git"])).stdout.trim();

	// It is the one place that the script can write to from any job.
	gitDir = `${m.home}/project1/.git`;
	await m.write(
		"shim/git",
		`#!/bin/sh
		git=${git} trap=${gitDir}/trap
		if [ -e $trap ]; then
			read -r pattern <$trap.pattern
			case "$*" in $pattern) mv $trap $trap.sprung && . $trap.sprung; esac
		fi
		exec $git "$@"`,
		{ mode: 0o755 },
	);
	m.env.PATH = `${m.home}/shim:${m.env.PATH}`;
	world = await World.open(m);
	w = await world.create();
});
after(() => m.close());

// Gives a wait for the script to have run.  With `hold`, the git then stays.
function trap(pattern, script, { hold } = {}) {
	const held = `${gitDir}/held`;

	fs.rmSync(held, { force: true });
	fs.writeFileSync(`${gitDir}/trap.pattern`, `${pattern}\n`);
	fs.writeFileSync(
		`${gitDir}/trap`,
		`${script}\n${hold ? `: >${held}; exec sleep 600` : ""}`,
	);
	return () => until(() => fs.existsSync(held));
}

// Starts the request, kills everything once git is held, and starts again.
async function killAllIn(held, ...args) {
	const { pid } = await m.json("status");
	const client = m.ctl(args);

	await held();
	kill(family(pid));
	await client;
	await until(() => processes().length === 0);
	await m.ok("start");
}

const notes = () => said(rowsOf(w), "note");

test("a killed git's locks go, and so does the half-made worktree", async () => {
	trap(
		"*update-ref*--stdin",
		`: >${gitDir}/packed-refs.lock; : >${gitDir}/packed-refs.new; kill -9 $$`,
	);
	await assert.rejects(world.create(), /cut short.*update-ref was killed/);
	await world.check();
});

// Only the spare has refs of its own and no project.
test("a worktree is whole though its spare was killed half made", async () => {
	const held = trap(
		"* diff-tree *",
		`for tree in ${m.toyonHome}/worktrees/*; do
			[ -e $tree/git/packed-refs ] && [ ! -e $tree/project ] &&
				: >${gitDir}/held && kill -9 $$
		done; mv $trap.sprung $trap`,
	);

	await world.remove(await world.create());
	await held();
	await world.rest();
	const next = await world.create();

	assert.ok(fs.existsSync(`${next.path}/.gitignore`));
	await world.remove(next);
});

test("a killed git is not taken to have said no", async () => {
	trap("*symbolic-ref --quiet HEAD", "kill -9 $$");
	assert.match((await m.ctl(["archive", w.id])).stderr, /cut short/);
	await world.check();
	await until(() => /before the worktree was archived/.test(notes()));
});

test("a landing is finished, whatever lock its git died with", async () => {
	const held = trap("* merge *", `: >${gitDir}/index.lock`, { hold: true });

	world.edit(w);
	await killAllIn(held, "land", w.id);
	Object.assign(world.landed, w.files);
	await world.check();
	assert.match(notes(), /stopped during a landing.*Landed/);
});

test("a lock from before, or of a git that still runs, is never removed", async () => {
	const [older, dead] = [`${gitDir}/config.lock`, `${gitDir}/HEAD.lock`];
	const live = `${gitDir}/refs/heads/mine.lock`;

	fs.writeFileSync(older, "");
	const held = trap("*update-ref --stdin", `: >${dead}`, { hold: true });
	const diff = m.ctl(["diff", w.id]);

	await held();
	const user = m.start(["git", "-C", world.repo, "update-ref", "--stdin"]);

	user.stdin.write("start\ncreate refs/heads/mine main\nprepare\n");
	await until(() => fs.existsSync(live));
	process.kill(processes().find(({ name }) => name === "sleep").pid, "SIGKILL");
	await diff;
	await m.ok("diff", w.id);
	assert.ok(fs.existsSync(live));

	user.stdin.end("commit\n");
	assert.deepEqual(await once(user, "exit"), [0, null]);
	await m.ok("diff", w.id);
	assert.ok(!fs.existsSync(dead));
	fs.rmSync(older);
	await m.git(world.repo, "branch", "-D", "mine");
});

test("the user's index follows a branch that a killed job had moved", async () => {
	trap("*toyon: sync --stdin", '$git "$@"; kill -9 $PPID; exit');
	await world.send(w, world.job(w));
	await until(() => !fs.existsSync(`${gitDir}/trap`));
	await world.check();
});

test("a killed agent's locks go while the work sandbox stays", async () => {
	const lock = `${w.path}/../git/index.lock`;

	await world.send(w, `: job ; : >${lock}; kill -9 $PPID`);
	await eventually(() => assert.match(said(rowsOf(w), "error"), /status 137/));
	await world.check();
});

test("the locks of a git that the agent killed go when its turn ends", async () => {
	await world.send(w, `: job ; : >${w.path}/../git/HEAD.lock`);
	await world.ask(w, "GET", "/wait");
	assert.match(said(rowsOf(w)), /done .*HEAD.lock/);
	await world.check();
});

// Libgit2 keeps a lock's file open.  JGit does not, and runs as java.
test("a lock stays while a library in the sandbox may hold it", async () => {
	const [dead, open, closed] = ["ORIG_HEAD", "a", "b"].map(
		(name) => `${w.path}/../git/${name}.lock`,
	);
	const hold = async (script) => {
		const holder = m.spawn(["exec", w.id, "--", "sh", "-c", script]);

		await once(holder.stdout, "data");
		return () => once(holder.stdin.end() && holder, "exit");
	};
	const leftByTurn = async () => {
		await world.send(w, ": job");
		await world.ask(w, "GET", "/wait");
		return [dead, open, closed].filter(fs.existsSync);
	};
	let end = await hold(`: >${dead}; exec 3>${open}; echo; read _`);

	assert.deepEqual(await leftByTurn(), [open]);
	await end();
	end = await hold(`ln -s /bin/sh /tmp/java
		exec /tmp/java -c ': >${closed}; echo; read _'`);
	assert.deepEqual(await leftByTurn(), [closed]);
	await end();
	assert.deepEqual(await leftByTurn(), []);
});

test("a half-removed worktree goes at the next start", async () => {
	const doomed = await world.create();
	const held = trap("*update-ref --stdin", "", { hold: true });

	await killAllIn(held, "rm", doomed.id);
	world.trees.delete(doomed.id);
	await world.check();
});

test("the chat says that an archive was not made, and a restore goes on", async () => {
	world.edit(w, "ignored");
	await killAllIn(trap("* write-tree", "", { hold: true }), "archive", w.id);
	await eventually(() => assert.match(notes(), /before the worktree was arch/));

	await m.ok("archive", w.id);
	await killAllIn(trap("*config --list*", "", { hold: true }), "restore", w.id);
	await eventually(async () => {
		await world.check();
		assert.notEqual(w.state, "archived");
	});
	assert.match(notes(), /while the worktree was being restored/);
});

// The script stands for a bubblewrap that has not yet told its child to go on.
test("a sandbox that is half started goes with the dispatcher", async () => {
	const waiting = () => processes().filter(({ name }) => name === "sleep");

	await world.ask(w, "POST", "/sleep");
	const bwrap = await m.write(
		"shim/bwrap",
		"#!/bin/sh\n/bin/sleep 600 & exec /bin/sleep 600",
		{ mode: 0o755 },
	);
	const command = m.sh(w.id, "true");

	await until(() => waiting().length === 2);
	fs.rmSync(bwrap);
	kill([await child((await m.json("status")).pid, "toyon-sandboxd")]);
	await command;
	await world.check();
});

test("one that nobody was left to end goes at the next start", async () => {
	const args = await m.write(
		"args",
		"--unshare-all\0--dev-bind\0/\0/\0--block-fd\x009\0",
	);
	const start = `exec bwrap --args 6 /run/toyon/toyon-worker 6<$0 9<>never`;

	// A daemon that ran might sweep it at any time.
	await m.ok("stop");
	await m.run(["mkfifo", "never"]);

	// A stray that held a pipe of ours would keep this file from ending.
	const bwrap = m.start(["sh", "-c", start, args], { stdio: "ignore" });
	const stray = await until(() =>
		family(bwrap.pid).find((pid) => Number(pid) !== bwrap.pid),
	);

	kill([bwrap.pid]);
	await once(bwrap, "exit");
	assert.ok(isAlive(stray));
	await m.ok("start");
	await until(() => !isAlive(stray), "the stray to go");
});
