// Each route and method of landing, with a bare remote and a stand-in for gh.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import {
	finished,
	machine,
	root,
	run,
	succeeded,
	until,
} from "../lib/machine.mjs";
import { commit, configure, read, refused, worktree } from "./repo.mjs";

const m = await machine();
after(() => m.close());

await m.write(
	"bin/gh",
	`#!/bin/sh\nexec '${process.execPath}' '${root}/regress/fixtures/gh.mjs' "$@"`,
	{ mode: 0o755 },
);
m.env.PATH = `${m.home}/bin:${m.env.PATH}`;

const ghFile = await m.write("gh.json", '{ "calls": [], "pulls": [] }');
const gh = async () => JSON.parse(await read(ghFile));

async function changeGh(change) {
	const state = await gh();

	change(state);
	await fs.writeFile(ghFile, JSON.stringify(state));
}

const repo = await m.repo({
	files: { ".gitignore": "toyon.local.json\n*.log\n", "a.txt": "a\n" },
});
const remote = `${m.home}/remote.git`;
const colleague = `${m.home}/colleague`;

await m.git(m.home, "clone", "-q", "--bare", repo, remote);
await m.git(m.home, "clone", "-q", remote, colleague);
await m.git(repo, "remote", "add", "origin", remote);
await m.git(repo, "push", "-qu", "origin", "main");

const w = await worktree(m, repo);
const use = (route, method) => configure(m, repo, { land: { route, method } });
const tip = (dir, ref = "main") => m.git(dir, "rev-parse", ref);
const log = async (dir, format, range) =>
	(await m.git(dir, "log", `--format=${format}`, range)).split("\n");

async function colleaguePushes(files) {
	await m.git(colleague, "pull", "-q");
	await commit(m, colleague, files);
	await m.git(colleague, "push", "-q");
	return tip(remote);
}

async function startOver() {
	await m.git(repo, "pull", "-q");
	await w.sees("main", await tip(repo));
	await w.sh("git reset -q --hard main; git clean -qfd");
}

// What each method adds, newest first, by the first parent or the last.
const SHAPES = {
	merge: [/^Test User:Merge branch/],
	squash: [/^Ann:Both$/],
	rebase: [/^Test User:Both$/, /^Ann:First$/],
};

for (const route of ["merge", "push", "pr"])
	for (const [method, shape] of Object.entries(SHAPES))
		test(`${method} by the route ${route}, twice`, async () => {
			const name = `${route}-${method}`;
			const [dir, ref] = {
				merge: [repo, "main"],
				push: [remote, "main"],
				pr: [remote, w.branch],
			}[route];

			await use(route, method);
			await w.sh(`touch ${name}.1; git add -A
				git commit -qm First --author 'Ann <ann@example.test>'
				touch ${name}.2`);
			const onto = await commit(m, repo, { [`${name}.0`]: "base\n" });

			await m.git(repo, "push", "-q");
			const landed = await m.json("land", w.id, "-m", "Both");
			const added = await log(dir, "%an:%s", `${onto}..${ref}`);

			assert.equal(await tip(dir, ref), landed.head);
			assert.equal(added.length, method === "merge" ? 3 : shape.length);
			for (const [i, line] of shape.entries()) assert.match(added[i], line);
			assert.equal(await tip(repo), route === "pr" ? onto : landed.head);
			assert.equal(await tip(remote), route === "push" ? landed.head : onto);
			if (route !== "pr") assert.equal(await m.ok("diff", w.id), "");

			await w.sh(`echo again >${name}.2`);
			await m.ok("land", w.id);
			assert.equal(await m.git(dir, "show", `${ref}:${name}.2`), "again");
			assert.equal(await m.git(dir, "show", `${ref}:${name}.0`), "base");
			assert.equal(await m.git(repo, "status", "--porcelain"), "");
			await startOver();
		});

test("one pull request is opened, and its checks are shown on request", async () => {
	const { pulls, calls } = await gh();

	assert.deepEqual(
		pulls.map((p) => [p.head, p.base, p.title, p.folder]),
		[[w.branch, "main", "Both", repo]],
	);
	await changeGh((state) => {
		state.pulls[0].state = "MERGED";
		state.pulls[0].statusCheckRollup.push({ context: "old", state: "FAILURE" });
	});
	assert.equal((await m.json("show", w.id)).pr.state, "open");
	assert.equal((await gh()).calls.length, calls.length);
	assert.match(await m.ok("pr", w.id), /1: merged\nqueued +ci.*\nfailure +old/);
	assert.equal((await m.json("show", w.id)).pr.state, "merged");
});

test("the real gh has each flag and field that was used", async () => {
	const env = { HOME: m.dir, PATH: process.env.PATH };
	const calls = (await gh()).calls.filter(([first]) => first === "pr");

	for (const args of new Map(calls.map((a) => [a[1], a])).values()) {
		const help = succeeded(await run(["gh", "pr", args[1], "--help"], { env }));

		for (const flag of args.filter((arg) => arg.startsWith("--")))
			assert.ok(help.includes(` ${flag} `), flag);
	}

	const { stderr } = await run(["gh", "pr", "view", "--json"], { env });
	const fields = calls.find((args) => args[1] === "view").at(-1);

	for (const field of fields.split(","))
		assert.ok(stderr.includes(`  ${field}\n`), field);
});

test("gh's refusal is passed on, and others' commits are not replaced", async () => {
	await w.sh("touch next.txt");
	await changeGh((state) => Object.assign(state, { signedOut: true }));
	await refused(m, ["land", w.id], /was pushed, but.*gh auth login/);
	await changeGh((state) => Object.assign(state, { signedOut: false }));
	assert.match(await m.ok("land", w.id), /pull\/2: open\nqueued +ci/);

	await m.git(colleague, "fetch", "-q");
	await m.git(colleague, "switch", "-q", w.branch);
	const theirs = await commit(m, colleague, { "review.txt": "review\n" });

	await m.git(colleague, "push", "-q");
	await m.git(colleague, "switch", "-q", "main");
	await refused(m, ["land", w.id], /has commits that the worktree lacks/);
	await w.sh(`git merge -q --no-edit ${theirs}`);
	await m.ok("land", w.id);
	await startOver();
});

test("a push builds on a remote that is ahead", async () => {
	await use("push", "squash");
	const theirs = await colleaguePushes({ "theirs.txt": "theirs\n" });

	await w.sh("touch ours.txt");
	await m.ok("land", w.id);
	assert.equal(await tip(repo, "main^"), theirs);
	assert.equal(await tip(repo), await tip(remote));
});

test("a push is all or nothing", async () => {
	const before = await tip(repo);
	const hook = await m.write(
		`${remote}/hooks/pre-receive`,
		"#!/bin/sh\necho protected branch; exit 1\n",
		{ mode: 0o755 },
	);

	await w.sh("echo ours | tee a.txt >new.log; git add -f new.log");
	await refused(m, ["land", w.id], /nothing landed.*protected branch/s);
	await fs.rm(hook);

	for (const file of ["a.txt", "new.log"]) {
		await m.write(`${repo}/${file}`, "the user's\n");
		await refused(m, ["land", w.id], new RegExp(file));
		await fs.rm(`${repo}/${file}`);
		await m.git(repo, "checkout", "-q", "a.txt");
	}
	assert.deepEqual([await tip(repo), await tip(remote)], [before, before]);
	await m.ok("land", w.id);
});

test("a push ends whole after a kill of the daemon and the landing", async () => {
	const [held, go] = [`${m.home}/held`, `${m.home}/go`];
	const hook = await m.write(
		`${remote}/hooks/post-receive`,
		`#!/bin/sh\necho $PPID >${held}.new; mv ${held}.new ${held}
		until test -e ${go}; do sleep 0.02; done`,
		{ mode: 0o755 },
	);
	const stat = async (pid) =>
		(await read(`/proc/${pid}/stat`)).match(/\((.*)\) \S (\d+)/);

	await w.sh("echo killed >killed.txt");
	const { pid } = await m.json("status");
	const ended = finished(m.spawn(["land", w.id]));

	await until(() => existsSync(held));
	let landing = Number(await read(held));
	while (/^(git|sh)/.test((await stat(landing))[1]))
		landing = Number((await stat(landing))[2]);

	assert.notEqual(await tip(repo), await tip(remote));
	process.kill(pid, "SIGKILL");
	await ended;
	process.kill(landing, "SIGKILL");
	await fs.writeFile(go, "");
	await fs.rm(hook);

	await until(async () => (await m.ok("diff", w.id)) === "");
	assert.equal(await tip(repo), await tip(remote));
	assert.equal(await read(`${repo}/killed.txt`), "killed\n");
});

test("the repository's hooks run inside, with their arguments", async () => {
	const hooks = ["pre-commit", "commit-msg", "pre-push"];
	const mark = `${m.home}/outside`;
	const before = await tip(remote);

	for (const hook of hooks)
		await m.write(
			`${repo}/.git/hooks/${hook}`,
			`#!/bin/sh\ntouch '${mark}'; echo ${hook} "$@" $(cat) >>/tmp/ran
			test ${hook} != commit-msg || echo Hooked >>"$1"
			test ! -e /tmp/no-${hook}\n`,
			{ mode: 0o755 },
		);

	// The user's count, whatever the agent does to its own copies.
	await w.sh("touch hooked.txt /tmp/no-pre-commit");
	await refused(m, ["commit", w.id], /hooks refused/);
	assert.equal((await w.try("git commit -qm own")).code, 1);
	await w.sh("git config core.hooksPath /dev/null");
	await refused(m, ["land", w.id], /hooks refused/);
	await w.sh("mv /tmp/no-pre-commit /tmp/no-pre-push");
	await refused(m, ["land", w.id], /pre-push hook refused/);
	assert.equal(await tip(remote), before);

	await w.sh("rm /tmp/no-pre-push; git config --unset core.hooksPath");
	const { head } = await m.json("land", w.id, "-m", "Squashed");

	assert.equal(
		await w.sh("tail -1 /tmp/ran"),
		`pre-push origin ${remote} refs/heads/main ${head} refs/heads/main ${before}`,
	);
	assert.deepEqual(await log(repo, "%B", "-1"), ["Squashed", "Hooked"]);
	assert.ok(!existsSync(mark));
	for (const hook of hooks) await fs.rm(`${repo}/.git/hooks/${hook}`);

	// The sandbox's copies go with the next exchange.
	await m.ok("sync", w.id);
});

test("a rebase keeps what a sync resolved, and is signed", async () => {
	const key = `${m.home}/signing-key`;

	await use("push", "rebase");
	await w.commit("clean.txt");
	await w.commit("a.txt", "one");
	const onto = await commit(m, repo, { "a.txt": "two\n" });

	await refused(m, ["sync", w.id], /conflict/);
	await w.sh("echo both >a.txt");
	await m.ok("commit", w.id);

	succeeded(await m.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key]));
	const signers = await m.write("signers", `* ${await read(`${key}.pub`)}`);

	await m.git(repo, "config", "gpg.format", "ssh");
	await m.git(repo, "config", "gpg.ssh.allowedSignersFile", signers);
	await m.git(repo, "config", "user.signingKey", key);
	await m.git(repo, "config", "commit.gpgsign", "true");
	await m.ok("land", w.id);
	assert.deepEqual(await log(repo, "%G? %s", `${onto}..`), [
		"G a.txt",
		"G clean.txt",
	]);
	assert.equal(await read(`${repo}/a.txt`), "both\n");
});

test("LFS objects are pushed", async () => {
	const hash = createHash("sha256").update("large\n").digest("hex");

	await m.git(repo, "lfs", "install");
	await m.git(repo, "remote", "set-url", "origin", `file://${remote}`);
	await commit(m, repo, { ".gitattributes": "*.bin filter=lfs -text\n" });
	await m.ok("sync", w.id);
	await w.sh("echo large >large.bin");
	await m.ok("land", w.id);

	assert.equal(
		await read(
			`${remote}/lfs/objects/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`,
		),
		"large\n",
	);
	await m.git(repo, "fsck", "--strict");
	await m.ok("rm", w.id);
});
