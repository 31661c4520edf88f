// The check before a landing, what may happen meanwhile, and what follows.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { bin, finished, machine, until } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";
import { commit, configure, read, refused, swept, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({
	files: {
		".gitignore": "toyon.local.json\nnode_modules\n*.out\n",
		"lib/value": "1\n",
	},
});
const setup = `mkdir node_modules; echo dep >node_modules/dep
	ln -s ../lib node_modules/lib; touch generated.out`;

// The check is whatever a test puts in the worktree's /tmp.
await configure(m, repo, { setup: [setup], check: "sh -e /tmp/check" });
const w = await worktree(m, repo);
const temp = `${w.path}/../tmp`;
const check = (script) => fs.writeFile(`${temp}/check`, script);
const base = () => m.git(repo, "rev-parse", "main");

await m.ok("wait", w.id);

// Starts a landing, and returns when its check is waiting to be let go.
async function heldLanding() {
	await fs.rm(`${temp}/held`, { force: true });
	await fs.rm(`${temp}/go`, { force: true });
	await check(`touch /tmp/held; until test -e /tmp/go; do sleep 0.02; done
		echo checked $(ls *.txt)`);

	const child = m.spawn(["land", w.id]);
	const result = finished(child);

	await until(() => existsSync(`${temp}/held`));
	return { child, result, go: () => fs.writeFile(`${temp}/go`, "") };
}

test("the check sees the merged tree and the dependencies, and no more", async () => {
	const before = await commit(m, repo, { "lib/value": "2\n" });

	await w.sh("touch a.txt litter.out");
	await check("cat litter.out");
	await m.ok("check", w.id);
	await refused(m, ["land", w.id], /litter\.out: No such.*check --fix/s);
	assert.equal(await base(), before);
	assert.equal((await m.json("show", w.id)).check.landing, true);

	await check(`cat a.txt generated.out node_modules/dep node_modules/lib/value
		git status --short; git diff --name-only main; pwd; touch stray.txt`);
	const { code, stderr } = await m.ctl(["land", w.id]);

	assert.equal(code, 0, stderr);
	assert.ok(stderr.endsWith(`  dep\n  2\n  a.txt\n  ${w.path}\n`), stderr);
	assert.ok(!existsSync(`${w.path}/stray.txt`));
	assert.ok(!existsSync(`${w.path}/../trial`));
	await swept(w);
});

test("work done during the check is neither checked, landed nor lost", async () => {
	await configure(m, repo, {
		check: "sh -e /tmp/check",
		land: { method: "squash" },
	});
	await w.sh("touch b.txt");
	const { result, go } = await heldLanding();

	await w.commit("late.txt");
	await go();
	assert.match((await result).stderr, /checked a\.txt b\.txt\n$/);
	assert.ok(existsSync(`${repo}/b.txt`) && !existsSync(`${repo}/late.txt`));
	assert.equal(await w.sh("git diff --name-only main"), "late.txt");
});

test("if the base moves meanwhile, the check runs again", async () => {
	const { result, go } = await heldLanding();

	await commit(m, repo, { "moved.txt": "moved\n" });
	await go();
	assert.match((await result).stderr, /late\.txt\n.*late\.txt moved\.txt\n$/s);
	assert.ok(existsSync(`${repo}/late.txt`));
});

test("an interrupted land lands nothing", async () => {
	const before = await base();

	await w.sh("touch c.txt");
	const { child, result, go } = await heldLanding();

	child.kill("SIGINT");
	await result;
	await go();
	await until(async () => (await w.notes(/was interrupted/)).length > 0);
	assert.equal(await base(), before);
});

test("cancel stops a check that hangs, and its landing", async () => {
	const before = await base();

	// The second sets aside the checkout that the first left.
	for (const _ of [1, 2]) {
		const { result } = await heldLanding();

		await m.ok("cancel", w.id);
		assert.equal((await result).code, 1);
	}
	assert.equal(await base(), before);
	await swept(w);

	await fs.rm(`${temp}/held`);
	const checking = m.ctl(["check", w.id]);

	await until(() => existsSync(`${temp}/held`));
	assert.equal((await m.json("show", w.id)).check.state, "running");
	await m.ok("cancel", w.id);
	assert.match((await checking).stderr, /did not run to its end/);
});

test("new files and settings come first, and a terminal is asked", async () => {
	const before = await base();
	const ask = async (answer) => {
		const terminal = onTerminal(m, [`${bin}/toyonctl`, "land", w.id]);

		await terminal.shows(/y\/N/);
		terminal.type(answer);
		return (await terminal.ended).screen;
	};

	await check("echo checked");
	await w.sh("mkdir pkg; echo {} >pkg/.mcp.json");
	assert.match(
		await ask("n\n"),
		/New files:\s+c\.txt.*Look closely.*\.mcp\.json\s+Land them\?/s,
	);
	assert.equal(await base(), before);
	assert.match(await ask("y\n"), /Land them\?.*checked.*Landed/s);
});

test("a hook may tidy what plain land commits, but not add to it", async () => {
	const hook = (text) =>
		m.write(`${repo}/.git/hooks/pre-commit`, `#!/bin/sh\n${text}; git add -A`, {
			mode: 0o755,
		});

	await w.sh("echo messy >c.txt");
	await hook("touch unseen.txt");
	await refused(m, ["land", w.id], /by a commit hook/);

	await w.sh("echo messier >c.txt");
	const file = await hook("echo tidy >c.txt");

	await m.ok("land", w.id);
	assert.equal(await read(`${repo}/c.txt`), "tidy\n");
	await fs.rm(file);
});

test("afterLand runs in the main checkout, in a sandbox unless marked", async () => {
	const secret = await m.write("secret", "secret\n");
	const look = `cat d.txt ${secret} .git/config 2>/dev/null`;

	await configure(m, repo, {
		afterLand: [
			`${look} >inside.out; mv .git .old || true`,
			{ cmd: `${look} >outside.out`, sandbox: false },
			"exit 7",
			"touch never.out",
		],
	});
	await w.sh("echo landed >d.txt");
	const { code, stdout } = await m.ctl(["land", w.id, "--json"]);

	assert.deepEqual([code, JSON.parse(stdout).afterLandFailed], [1, true]);
	assert.match(JSON.parse(stdout).warnings[0], /exit code 7/);
	assert.equal(await read(`${repo}/inside.out`), "landed\n");
	assert.match(await read(`${repo}/outside.out`), /landed\nsecret\n\[core/);
	assert.ok(!existsSync(`${repo}/never.out`));
});

test("afterLand gets no variable that is made from the worktree's id", async () => {
	await configure(m, repo, {
		env: { HOST: "here", DB: "app_$TOYON_WORKTREE", URL: "db://$HOST/$DB" },
		afterLand: 'echo "$HOST,$DB,$URL,$TOYON_WORKTREE" >env.out',
	});
	await w.sh("echo $DB >e.txt");
	await m.ok("land", w.id);
	assert.equal(await read(`${repo}/e.txt`), `app_${w.id}\n`);
	assert.equal(await read(`${repo}/env.out`), `here,,,${w.id}\n`);
});

// A filter holds git halfway through the files of the main checkout.
for (const [victims, count] of [
	["the daemon", 0],
	["the daemon, the landing and git", 3],
])
	test(`a landing ends whole after a kill of ${victims}`, async () => {
		const [held, go] = [`${m.home}/held${count}`, `${m.home}/go${count}`];
		const filter = await m.write(
			"filter",
			`#!/bin/sh\necho $$ >${held}.new; mv ${held}.new ${held}
			until test -e ${go}; do sleep 0.02; done; cat`,
			{ mode: 0o755 },
		);
		const parentOf = async (pid) =>
			Number((await read(`/proc/${pid}/status`)).match(/PPid:\s+(\d+)/)[1]);

		await configure(m, repo, {});
		await m.git(repo, "config", "filter.hold.smudge", filter);
		await m.write(`${repo}/.git/info/attributes`, "y.txt filter=hold\n");
		await w.sh(`echo ${count} | tee a.txt x${count}.txt y.txt >z.txt`);

		const { pid } = await m.json("status");
		const ended = once(m.spawn(["land", w.id]), "exit");

		await until(() => existsSync(held));
		const smudge = Number(await read(held));
		const git = await parentOf(smudge);
		const landing = await parentOf(git);

		assert.equal(await read(`${repo}/a.txt`), `${count}\n`);
		process.kill(pid, "SIGKILL");
		await ended;
		if (count > 0) {
			process.kill(landing, "SIGKILL");
			await until(() => !existsSync(`${repo}/.git/index.lock`));
		}
		await fs.writeFile(go, "");

		await until(async () => (await m.ok("diff", w.id)) === "");
		assert.equal(await m.git(repo, "show", "main:z.txt"), `${count}`);
		assert.equal(await m.git(repo, "status", "--porcelain"), "");
	});
