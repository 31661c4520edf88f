// A sandbox's processes and memory.  Each bomb and hog here stops by itself, a
// little past its bound.  Two tests need CGROUP to name the folder of an empty
// cgroup v2 that has the pids and memory controllers, and that this user may join.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { after, test } from "node:test";
import { said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { isRoot, machine, until } from "../lib/machine.mjs";
import { assertServes, processes, procFile } from "./support.mjs";

const TASKS = 64;
const MEMORY = 200;

// Perl, as a shell gives up at the first fork that fails.
const BOMB = `perl -e '$| = 1; for (1 .. ${TASKS + 20}) { $p = fork;
	last if !defined $p; exec "sleep", 600 if !$p; $n++ } print $n; sleep 600'`;
const hog = (megabytes) =>
	`exec dd if=/dev/zero of=/dev/null count=1 iflag=fullblock bs=${megabytes}M`;

const cgroup = process.env.CGROUP;
const hasCgroup = cgroup !== undefined;
const needsCgroup = { skip: !hasCgroup && "CGROUP names no cgroup" };

if (hasCgroup) fs.writeFileSync(`${cgroup}/cgroup.procs`, "0");

const m = await machine(undefined, {
	env: {
		TOYON_CGROUP: cgroup && "delegated",
		TOYON_SANDBOX_MEMORY: String(MEMORY),
		TOYON_SANDBOX_TASKS: String(TASKS),
	},
});

after(() => m.close());
await scriptedAgent(m);

const repo = await m.repo();
const noisy = await m.worktree(repo, "--agent", "scripted");
const calm = await m.worktree(repo, "--agent", "scripted");
const bounded = !isRoot || hasCgroup;
const descriptors = (pid) => spawnSync("ls", ["-l", `/proc/${pid}/fd`]).stdout;
const sleepers = () => processes(/^sleep$/).length;

test("doctor says which bounds hold", async () => {
	const rows = await m.json("doctor");
	const of = (what) =>
		rows.find(({ name }) => name === `bound on ${what}`).detail;

	assert.match(of("processes"), bounded ? /^64 in each/ : /^none: for root/);
	assert.match(of("memory"), hasCgroup ? /^200 MB in each/ : /^none, but/);
});

test("a fork bomb meets its bound, and sleep ends it", async () => {
	const bomb = m.spawn(["exec", noisy.id, "--", "sh", "-c", `exec ${BOMB}`]);
	const made = Number(await once(bomb.stdout, "data"));

	if (bounded) {
		assert.ok(made > TASKS - 8 && made < TASKS, `it made ${made}`);
		assert.match((await m.sh(noisy.id, "true")).stderr, /as many.*ctl sleep/);
	} else assert.equal(made, TASKS + 20);
	await assertServes(m, calm.id);
	assert.equal((await m.sh(noisy.id, "true", { agent: true })).code, 0);

	await m.ok("sleep", noisy.id);
	assert.equal(sleepers(), 0);
	await assertServes(m, noisy.id);
});

test("a cancel ends an agent's bomb", async () => {
	await m.ok("send", noisy.id, script({ abandon: BOMB }));
	await until(() => sleepers() > TASKS / 2);
	await m.ok("cancel", noisy.id);
	assert.equal(sleepers(), 0);
});

test("the kernel is told to end a sandbox's processes before Toyon's", async () => {
	const usual = procFile("self", "oom_score_adj");

	for (const agent of [false, true]) {
		const { stdout } = await m.sh(calm.id, "cat /proc/self/oom_score_adj", {
			agent,
		});

		assert.equal(stdout, "1000\n");
	}
	for (const { pid } of processes(/^toyon(d|-engine|-front|-chat|-egress)$/))
		assert.equal(procFile(pid, "oom_score_adj"), usual);
});

test("an agent that is killed is said to have lacked memory, perhaps", async () => {
	const rows = await turn(m, noisy.id, script({ run: "kill -KILL $PPID" }));

	assert.match(said(rows, "error"), /137 \(killed, as when memory runs out/);
});

test("folders in memory, and terminals, have bounds", async () => {
	const { stdout } = await m.sh(calm.id, "cat /proc/mounts");
	const writable = stdout.match(/^\S+ \S+ tmpfs rw.*/gm);

	for (const folder of ["/dev/shm", m.home])
		assert.match(
			writable.findLast((line) => line.includes(` ${folder} `)),
			/size=[12]\d{6}k,nr_inodes=500000/,
		);
	assert.match(stdout, / devpts .*max=256/);
});

test(
	"a memory hog is ended, and its sandbox goes on",
	needsCgroup,
	async () => {
		assert.equal((await m.sh(noisy.id, hog(MEMORY / 2))).code, 0);
		const workers = processes(/^toyon-worker$/);

		assert.equal((await m.sh(noisy.id, hog(MEMORY * 1.5))).code, 137);
		assert.deepEqual(processes(/^toyon-worker$/), workers);
	},
);

test("a sandbox's cgroup goes when the next is made", needsCgroup, async () => {
	for (const { id } of [noisy, calm]) await m.ok("sleep", id);
	await assertServes(m, calm.id);
	assert.equal(
		fs.readdirSync(cgroup).filter((name) => name.startsWith("sandbox.")).length,
		processes(/^toyon-worker$/).length,
	);
});

// Only an ordinary user's tests have a user namespace, whose limit they may set.
test("a worktree cannot take all the user's inotify instances", {
	skip: isRoot,
}, async () => {
	const take = (count) =>
		`for n in $(seq ${count}); do LC_ALL=C tail -f README.md & done >/dev/null 2>>errors`;
	const following = () =>
		processes(/^tail$/).filter(({ pid }) =>
			/anon_inode:inotify/.test(descriptors(pid)),
		).length;
	const refused = () =>
		fs
			.readFileSync(`${noisy.path}/errors`, "utf8")
			.split("reverting to polling").length - 1;

	fs.writeFileSync("/proc/sys/user/max_inotify_instances", "24");
	await m.ok("restart");
	await m.sh(noisy.id, take(23));
	await until(() => following() + refused() === 23);
	assert.equal(following(), 21);
	await m.sh(calm.id, take(1));
	await until(() => following() === 22);
});

test("a bound that is no number stops every sandbox, and says why", async () => {
	await m.ctl(["restart"], { env: { TOYON_SANDBOX_TASKS: "many" } });
	assert.match(
		(await m.sh(calm.id, "true")).stderr,
		/TOYON_SANDBOX_TASKS must be/,
	);
});
