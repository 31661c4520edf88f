// What a worktree gets from the main checkout besides its commit; the spare.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { succeeded, until } from "../lib/machine.mjs";
import { has, read, shared, spareOf } from "./support.mjs";

const m = await shared();
const inside = async (w, script) => succeeded(await m.sh(w.id, script), script);
const outside = async (cwd, script) =>
	succeeded(await m.run(["sh", "-ec", script], { cwd }), script);

test("env files and what .worktreeinclude names are copied, and cannot be added", async () => {
	const copied = {
		".env": "A=1",
		"apps/web/.env.local": "B=2",
		"config/master [1].key": "key",
		"seed data/a/b.csv": "1,2",
	};
	const left = { "notes.txt": "", "target/app": "", "target/.env": "" };
	const repo = await m.project(
		{ ".worktreeinclude": "*.key\r\nseed data/\r\n", "config/app": "" },
		{ ...copied, ...left, "config/other": "" },
		"My Projé",
	);
	const w = await m.ready(repo);

	for (const [file, text] of Object.entries(copied))
		assert.equal(read(w, file), text);
	for (const file of [...Object.keys(left), "config/other"])
		assert.ok(!has(w, file), file);

	await m.git(repo, "tag", "makes-it-sync");
	await m.write(`${repo}/.git/info/exclude`, "");
	assert.equal(
		await inside(w, "touch plain; git add -A; git status --short"),
		"A  plain",
	);
	assert.equal(await m.git(w.path, "status", "--short"), "?? plain");
	assert.doesNotMatch(await m.ok("diff", w.id), /\.env|key|csv/);
});

test("a .worktreeinclude whose lines end in CR alone is remarked on", async () => {
	const remarked = async (text) => {
		const repo = await m.project({ ".worktreeinclude": text }, { ".env": "" });

		return /end in CR alone/.test((await m.offer(repo)).text);
	};

	assert.ok(await remarked("a.key\rb.key\r"));
	assert.ok(!(await remarked("a.key\r\nIcon\r\r\n")));
});

test("a terminal has the environment that approved setup made, and no other", async () => {
	const input = "echo found=$(command -v python3); exit\n";
	const python = async ({ id }) =>
		(await m.ctl(["shell", id], { input })).stdout;
	const setup = "python3 -m venv --without-pip .venv";
	const w = await m.ready(await m.project({ "toyon.json": { setup } }));
	const plain = await m.ready(await m.project({ "a.txt": "" }));

	assert.ok((await python(w)).includes(`found=${w.path}/.venv/bin/python3`));
	await inside(plain, setup);
	assert.match(await python(plain), /found=\/(?!.*\.venv)/);
});

test("copying follows no link out, writes through none, and brings no hooks", async () => {
	const secret = await m.write("elsewhere/secret", "private");
	const repo = await m.project(
		{ ".worktreeinclude": ".claude/settings.local.json\n", "web/x": "" },
		{
			".env.local": "A=1",
			"web/.env": "B=2",
			".claude/settings.local.json": '{"hooks": {"Stop": []}}',
		},
	);

	await outside(
		repo,
		`ln -s ${secret} .env; mkdir node_modules
		ln -s ${m.home}/elsewhere node_modules/out`,
	);
	const w = await m.fresh(repo);

	await inside(w, `rm -r web; ln -s ${m.home}/elsewhere web`);
	await inside(w, `ln -s ${secret} .env.local`);
	assert.match((await m.card(repo)).text, /\.env is not copied: it is a link/);
	await m.ok("open", "--yes", repo);
	await m.ok("wait", w.id);

	assert.deepEqual(fs.readdirSync(`${m.home}/elsewhere`), ["secret"]);
	assert.equal(fs.readFileSync(secret, "utf8"), "private");
	assert.ok(!has(w, ".env") && !has(w, ".claude/settings.local.json"));
	assert.equal((await m.sh(w.id, "cat node_modules/out/secret")).code, 1);
	assert.match(await m.ok("chat", w.id), /web\/\.env was not copied/);
	assert.equal(read(await m.ready(repo), "web/.env"), "B=2");
});

test("a copied virtual environment runs the worktree's code", async () => {
	const repo = await m.project({
		"toyon.json": { setup: ".venv/bin/tool >said" },
		"src/app.py": "print(__file__)\n",
	});

	await outside(
		repo,
		`python3 -m venv --without-pip .venv
		echo "$PWD/src" >$(echo .venv/lib/*/site-packages)/app.pth
		printf '#!%s\\nimport app, sys; print(sys.prefix)' "$PWD/.venv/bin/python" >.venv/bin/tool
		chmod +x .venv/bin/tool; .venv/bin/tool`,
	);
	const w = await m.ready(repo);

	assert.equal(read(w, "said"), `${w.path}/src/app.py\n${w.path}/.venv\n`);
});

test("links among packages lead into the worktree, and no built cache comes along", async () => {
	const repo = await m.project(
		{ "lib/index.js": "" },
		{ "node_modules/.vite/deps.js": "", "node_modules/a/index.js": "" },
	);

	await outside(
		repo,
		'ln -s "$PWD/lib" node_modules/lib; mkfifo node_modules/p',
	);
	const w = await m.fresh(repo);

	assert.equal(fs.realpathSync(`${w.path}/node_modules/lib`), `${w.path}/lib`);
	assert.deepEqual(fs.readdirSync(`${w.path}/node_modules`), ["a", "lib"]);
	await inside(w, "echo changed >node_modules/a/index.js");
	assert.equal(fs.readFileSync(`${repo}/node_modules/a/index.js`, "utf8"), "");
});

const staged = (folder) =>
	fs.existsSync(`${folder}/staged`) &&
	fs.readdirSync(`${folder}/staged`).find((name) => name !== "part");

test("the spare leaves no trace in the repository, runs nothing, and is claimed whole", async () => {
	const repo = await m.project(
		{ "toyon.json": { setup: "echo once >>/tmp/ran" }, ".mcp.json": "{ }" },
		{ "node_modules/a/index.js": "", ".env": "A=old" },
	);
	const traces = () =>
		outside(repo, "git for-each-ref; git worktree list; cat .git/config");
	const before = await traces();

	await m.ok("open", "--yes", repo);
	const id = await spareOf(m, repo, staged);
	const folder = `${m.toyonHome}/worktrees/${id}`;
	const files = [`${folder}/files`, `${folder}/staged/${staged(folder)}`];
	const inodes = files.map((file) => fs.statSync(file).ino);

	assert.equal(await traces(), before);
	assert.ok(!(await m.json("ls")).some((w) => w.id === id));
	await m.write(`${repo}/.env`, "A=new");
	await m.ok("restart");

	const w = await m.ready(repo, "--title", "Fix it");

	assert.deepEqual([w.id, w.branch], [id, `toyon/fix-it-${id}`]);
	assert.deepEqual(
		[w.path, `${w.path}/node_modules`].map((file) => fs.statSync(file).ino),
		inodes,
	);
	assert.equal(await inside(w, "cat /tmp/ran .env"), "once\nA=new");
	assert.equal(await m.git(w.path, "status", "-sb"), `## ${w.branch}`);
	assert.equal(await inside(w, "git status -sb"), `## ${w.branch}`);

	await inside(w, "git commit -q --allow-empty -m Inside");
	await until(async () => /Inside/.test(await m.git(repo, "log", w.branch)));
	await m.ok("rm", "--force", w.id);
	assert.equal(await m.git(repo, "for-each-ref", "refs/toyon"), "");
});

test("a spare is brought up to date when it is claimed", async () => {
	const repo = await m.project({ old: "" }, { "node_modules/a/index.js": "" });

	await m.ok("open", repo);
	const id = await spareOf(m, repo, staged);

	await outside(
		repo,
		"git mv old new; git commit -qm On; mkdir node_modules/b",
	);
	const w = await m.fresh(repo);

	assert.equal(w.id, id);
	assert.ok(has(w, "new") && has(w, "node_modules/b") && !has(w, "old"));
	assert.equal(await inside(w, "git status -s; git log -1 --format=%s"), "On");
});

test("a spare keeps the files that the base left alone, unless their attributes changed", async () => {
	const repo = await m.project({ same: "line\n", edited: "old" });
	const claim = async (change) => {
		const id = await spareOf(m, repo);
		const file = `${m.toyonHome}/worktrees/${id}/files/same`;
		const written = () => fs.statSync(file, { bigint: true }).ctimeNs;
		const before = written();

		await outside(repo, `${change}; git add -A; git commit -qm On`);
		const w = await m.fresh(repo);

		assert.equal(await inside(w, "git fsck --no-dangling; git status -s"), "");
		assert.equal(await m.git(w.path, "status", "-s"), "");
		return [read(w, "same"), read(w, "edited"), written() === before];
	};
	const rewrite = (message) => `git update-ref refs/remotes/origin/topic \
		$(git commit-tree -m ${message} HEAD:); git reflog expire --expire=all --all
		git gc -q --prune=now`;

	await outside(repo, rewrite("First"));
	await m.ok("open", repo);
	assert.deepEqual(await claim(`${rewrite("Second")}; printf new >edited`), [
		"line\n",
		"new",
		true,
	]);
	assert.deepEqual(await claim("echo 'same eol=crlf' >.gitattributes"), [
		"line\r\n",
		"new",
		false,
	]);
});

test("a claimed spare has the hooks and line ends that were set since", async () => {
	const repo = await m.project({ a: "line\n" });
	const hook = "#!/bin/sh\necho hooked\n";

	await m.ok("open", repo);
	await spareOf(m, repo);
	await m.write(`${repo}/.git/hooks/pre-commit`, hook, { mode: 0o755 });
	const commit = "git commit -q --allow-empty -m x 2>&1";

	assert.equal(await inside(await m.fresh(repo), commit), "hooked");

	await spareOf(m, repo);
	await m.git(repo, "config", "core.autocrlf", "true");
	const w = await m.fresh(repo);

	assert.equal(read(w, "a"), "line\r\n");
	assert.equal(await inside(w, commit), "hooked");
});

test("a spare that a kill left half made is finished, not lost", async () => {
	const repo = await m.project({ a: "whole" });

	await m.ok("open", repo);
	const id = await spareOf(m, repo);
	const folder = `${m.toyonHome}/worktrees/${id}`;

	await m.ok("stop");
	await outside(folder, "rm spare; : >files/a; mkdir ../old.gone-1");
	const w = await m.fresh(repo);

	assert.deepEqual([w.id, read(w, "a")], [id, "whole"]);
	await until(
		async () =>
			(await outside(folder, "find .. -name '*.gone-*' || echo .")) === "",
	);
});

test("a new worktree's first command needs no exchange of refs, until one moves", async () => {
	const repo = await m.project({ a: "" });

	await m.fresh(repo);
	const w = await m.fresh(repo);
	const synced = () => fs.statSync(`${w.path}/../synced`).mtimeMs;
	const before = synced();

	await inside(w, "true");
	assert.equal(synced(), before);

	await m.ok("sleep", w.id);
	await m.git(w.path, "commit", "--allow-empty", "-m", "Outside");
	assert.equal(await inside(w, "git log -1 --format=%s"), "Outside");
});
