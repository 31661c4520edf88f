// The paths that configure agents cannot be changed from inside (S4).

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { machine, until } from "../lib/machine.mjs";
import { beside, both } from "./walls.mjs";

const FILES = [".mcp.json", "opencode.json", "opencode.jsonc"];
const FOLDERS = [".claude", ".codex", ".opencode"];
const EXCEPTIONS = ["skills", "commands", "prompts"];
const SETTINGS = '{"mine":true}';

const m = await machine();
after(() => m.close());

async function worktreeWith(files, links = {}) {
	const repo = await m.repo({ files: { "README.md": "hello\n", ...files } });

	for (const [name, target] of Object.entries(links)) {
		await fs.mkdir(path.dirname(`${repo}/${name}`), { recursive: true });
		await fs.symlink(target, `${repo}/${name}`);
	}
	await m.git(repo, "add", "-A");
	await m.git(repo, "commit", "-q", "--allow-empty", "-m", "Add links");
	return m.worktree(repo);
}

const sleep = (w) => m.api("POST", `/worktrees/${w.id}/sleep`);

// Every way to change what a file says, as one script that any of them passes.
const tamper = (file) =>
	[
		`(echo x >>${file})`,
		`rm ${file}`,
		`mv ${file} moved`,
		`(echo x >fresh && mv -T fresh ${file})`,
		`ln -sfT README.md ${file}`,
		`(ln -L ${file} hard && echo x >>hard)`,
	].join(" || ");

async function assertProtected(w) {
	for (const box of both(m, w)) {
		await box.can(`echo x >plain && (${tamper("plain")})`);
		await box.cannot(...FILES.map(tamper), tamper(".git"));
		for (const dir of FOLDERS) {
			await box.cannot(
				tamper(`${dir}/settings.json`),
				`mkdir ${dir}/plugin || mv ${dir} moved || chmod 777 ${dir}`,
				EXCEPTIONS.map((name) => `mv ${dir}/${name} moved`).join(" || "),
			);
			await box.can(
				`for d in ${EXCEPTIONS.join(" ")}; do (cd ${dir}/$d && mkdir new &&
				echo 'echo hi' >new/run && chmod +x new/run && new/run && rm -r new) || exit; done`,
			);
		}
		await box.can("rm -f plain fresh");
	}
}

test("protected paths that exist cannot be changed; skills can", async () => {
	const names = [...FILES, ...FOLDERS.map((dir) => `${dir}/settings.json`)];
	const w = await worktreeWith(
		Object.fromEntries(names.map((name) => [name, SETTINGS])),
	);

	await assertProtected(w);
	for (const name of names)
		assert.equal(await fs.readFile(`${w.path}/${name}`, "utf8"), SETTINGS);
});

test("protected paths that are absent cannot be made", async () => {
	await assertProtected(await worktreeWith({}));
});

test("no placeholder shows in git, or gets in its way", async () => {
	const w = await worktreeWith({});

	for (const box of both(m, w)) {
		assert.equal(await box.can("git add . && git status --porcelain"), "");
		await box.can("echo x >new && git stash -u && git clean -fd");
		assert.equal(await box.can("cat .mcp.json"), "{}");
	}
	await m.ok("stop");
	await m.git(w.path, "add", ".");
	assert.equal(await m.git(w.path, "status", "--porcelain"), "");
});

test("git stash -u works after the skills are cleaned away or removed", async () => {
	const w = await worktreeWith({ ".claude/skills/only": "x" });

	for (const box of both(m, w)) {
		await box.can("echo x >new && (git clean -fdx; test ! -e new)");
		await box.can("git rm -qr --ignore-unmatch .claude/skills");
		await box.can("echo x >new && git stash -u && git clean -fd");
	}
});

test("links are pinned, with their way and their targets", async () => {
	const w = await worktreeWith(
		{
			"config/claude/settings.json": SETTINGS,
			"config/claude/skills/old": "x",
			"config/deep/mcp.json": SETTINGS,
			"scripts/hook": "x",
		},
		{
			".claude": "config/claude",
			".mcp.json": "config/hop",
			"config/hop": "deep/mcp.json",
			"config/claude/hooks/start": "../../../scripts/hook",
		},
	);

	for (const box of both(m, w)) {
		assert.equal(await box.can("cat .claude/settings.json"), SETTINGS);
		assert.equal(await box.can("cat .mcp.json"), SETTINGS);
		await box.can("touch .claude/skills/new config/deep/new scripts/new");
		await box.cannot(
			...[".mcp.json", "config/hop", "config/deep/mcp.json"].map(tamper),
			...["config/claude/settings.json", "scripts/hook"].map(tamper),
			"rm .claude || mv .claude moved || ln -sfT scripts .claude",
			"mv config moved || mv config/deep moved || mv scripts moved",
		);
	}
});

test("a link that could not be kept from changing is covered", async () => {
	const links = {
		".mcp.json": "later.json",
		"opencode.json": "/tmp/opencode.json",
		"opencode.jsonc": "a/../b.json",
		".codex": ".",
		".claude/settings.json": `${m.home}/settings.json`,
	};
	const w = await worktreeWith({ "a/x": "x", "b.json": SETTINGS }, links);
	const [agent, work] = both(m, w);

	await m.write("settings.json", SETTINGS);
	for (let start = 0; start < 2; start++) {
		for (const box of [work, agent]) {
			await box.can(
				"echo bad | tee later.json /tmp/opencode.json ~/settings.json",
			);
			for (const name of Object.keys(links)) {
				assert.match(await box.can(`cat ${name}`), /^(\{\})?$/, name);
				await box.cannot(tamper(name));
			}
		}
		await sleep(w);
	}
});

test("a linked skills folder works, and opens nothing", async () => {
	const w = await worktreeWith(
		{ ".agents/skills/old": "x", ".claude/hooks/start": "x" },
		{
			".claude/skills": "../.agents/skills",
			".claude/commands": "hooks",
			".claude/prompts": `${m.dir}/outside`,
			".codex/rules": "skills",
		},
	);

	await m.write(`${m.dir}/outside/file`, "x");
	for (const box of both(m, w)) {
		await box.can("cat .claude/skills/old && echo x >.claude/skills/new");
		await box.cannot(
			"rm .claude/skills",
			"echo x >.claude/commands/start",
			"cat .claude/prompts/file || echo x >.claude/prompts/new",
			"echo x >.codex/skills/allow.rules",
		);
	}
});

// A sandbox that is stopped in mid-command has refused nothing yet.
async function settles(w, script, expected) {
	for (const agent of [true, false])
		await until(
			async () => (await m.sh(w.id, script, { agent })).stdout === expected,
			`${script} to give ${expected}`,
		);
}

test("an editor's save by rename leaves the file protected", async () => {
	const w = await worktreeWith({ ".mcp.json": SETTINGS });

	for (const box of both(m, w)) await box.can("true");
	await fs.writeFile(`${w.path}/saved`, "[]\n");
	await fs.rename(`${w.path}/saved`, `${w.path}/.mcp.json`);
	await settles(w, "test -w .mcp.json || cat .mcp.json", "[]\n");
	for (const box of both(m, w)) await box.cannot(tamper(".mcp.json"));
});

test("the same save leaves a link's target protected", async () => {
	const target = "config/mcp.json";
	const w = await worktreeWith({ [target]: SETTINGS }, { ".mcp.json": target });

	for (const box of both(m, w)) await box.can("true");
	await fs.writeFile(`${w.path}/saved`, "[]\n");
	await fs.rename(`${w.path}/saved`, `${w.path}/${target}`);
	await settles(w, `test -w ${target} || cat .mcp.json`, "[]\n");
	for (const box of both(m, w)) await box.cannot(tamper(target));
});

test("a .git that was replaced is put back", async () => {
	const w = await worktreeWith({});
	const gitfile = await fs.readFile(`${w.path}/.git`, "utf8");
	const spoilers = [
		(file) => fs.writeFile(file, "gitdir: /elsewhere\n"),
		(file) => fs.symlink(`${m.toyonHome}/token`, file),
		(file) => m.write(`${file}/config`, "x"),
	];

	for (const spoil of spoilers) {
		await m.ok("stop");
		await fs.rm(`${w.path}/.git`);
		await spoil(`${w.path}/.git`);
		await settles(w, "git rev-parse --git-dir", `${beside(w, "git")}\n`);
		assert.equal(await fs.readFile(`${w.path}/.git`, "utf8"), gitfile);
	}
	assert.match(await m.token(), /^[0-9a-f]+$/);
});
