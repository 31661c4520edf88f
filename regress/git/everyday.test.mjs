// Git works inside as it does anywhere, around the protected paths too.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine, nodeModules, until } from "../lib/machine.mjs";
import { commit, read, worktree } from "./repo.mjs";

const SETTINGS = ".claude/settings.json";

const m = await machine();
after(() => m.close());

await m.write(".config/git/ignore", "*.secret\n");
const repo = await m.repo({
	files: {
		".claude/skills/a/SKILL.md": "skill\n",
		[SETTINGS]: '{"v":1}\n',
		".gitignore": "node_modules\n",
		"a.txt": "a\n",
	},
});
await m.write(`${repo}/.git/info/exclude`, "local.txt\n");
await m.git(repo, "config", "user.name", 'Zoë "Z" O\\Neil');
const w = await worktree(m, repo);

async function rebaseOver(files) {
	await w.sees("main", await commit(m, repo, files));
	await w.sh("git rebase -q main");
	await w.settled();
}

const becomes = (file, text) =>
	until(async () => (await w.try(`cat ${file}`)).stdout === text, file);

async function assertClean() {
	assert.equal(await w.sh("git status --porcelain"), "");
	assert.equal(await w.git("status", "--porcelain"), "");
}

test("no placeholder shows, and the main checkout ignores no more", async () => {
	await w.sh("test -f .mcp.json; git add .");
	await assertClean();
	assert.equal(await w.git("add", "--dry-run", "."), "");

	await m.write(`${repo}/.mcp.json`, "{}\n");
	assert.equal(await m.git(repo, "status", "--porcelain"), "?? .mcp.json");
	await fs.rm(`${repo}/.mcp.json`);
});

test("the user's ignores hold on both sides", async () => {
	await w.sh("touch key.secret local.txt");
	await assertClean();
});

test("the user's info/attributes outranks the project's", async () => {
	const dos = await m.repo({
		files: { ".gitattributes": "a eol=crlf\n", a: "a\n" },
	});

	await m.write(`${dos}/.git/info/attributes`, "a eol=lf\n");
	assert.equal(await read(`${(await worktree(m, dos)).path}/a`), "a\n");
});

test("commit and amend are under the user's name", async () => {
	await w.commit("b.txt");
	await w.sh("echo more >>b.txt; git commit -qa --amend -m amended");
	await w.settled();

	assert.equal(
		await w.git("log", "--format=%s|%an|%ce", "main.."),
		'amended|Zoë "Z" O\\Neil|user@example.test',
	);
	await assertClean();
});

test("skills are committed like any file", async () => {
	await w.sh("echo more >>.claude/skills/a/SKILL.md");
	await w.commit(".codex/prompts/new.md", "new");
	assert.equal(
		await w.git("show", "--name-only", "--format="),
		".claude/skills/a/SKILL.md\n.codex/prompts/new.md",
	);
});

test("stash -u, clean and reset --hard work", async () => {
	await w.sh("echo x >>a.txt; touch new.txt; git stash -qu; test ! -e new.txt");
	await w.sh("git stash pop -q; test -e new.txt");
	await w.sh("git clean -qfd; git reset -q --hard");
	await assertClean();
});

test("each worktree has a stash of its own", async () => {
	const other = await worktree(m, repo);

	await w.sh("echo mine >a.txt; git stash -q");
	await other.sh("echo theirs >a.txt; git stash -q");
	assert.equal(await w.sh("git stash pop -q; cat a.txt"), "mine");
	assert.equal(await m.git(repo, "stash", "list"), "");
	await w.sh("git checkout -q a.txt");
});

test("a conflicted merge is resolved and committed", async () => {
	await w.commit("a.txt", "ours");
	await w.sees("main", await commit(m, repo, { "a.txt": "theirs\n" }));

	assert.match((await w.try("git merge main")).stdout, /CONFLICT/);
	await w.sh("echo both >a.txt; git add a.txt; git commit -q --no-edit");
	await w.settled();
	assert.equal(
		await w.git("rev-parse", "HEAD^2"),
		await w.git("rev-parse", "main"),
	);
	await assertClean();
	await m.ok("land", w.id);
});

test("a rebase brings in changed, new and removed protected files", async () => {
	await w.commit("c.txt");
	await rebaseOver({
		[SETTINGS]: '{"v":2}\n',
		".claude/hooks/new.sh": "new\n",
		".mcp.json": '{"mcpServers":{}}\n',
	});
	await becomes(SETTINGS, '{"v":2}\n');
	await becomes(".mcp.json", '{"mcpServers":{}}\n');
	await becomes(".claude/hooks/new.sh", "new\n");
	assert.notEqual((await w.try("echo x >.mcp.json")).code, 0);
	await assertClean();

	await rebaseOver({ ".claude/hooks/new.sh": null, ".mcp.json": null });
	await becomes(".mcp.json", "{}\n");
	await m.ok("diff", w.id);
	assert.ok(!existsSync(`${w.path}/.claude/hooks/new.sh`));
	await assertClean();
});

test("an agent's commits change no protected file, forwards or back", async () => {
	const tip = await w.tip();

	await w.sh(`id=$(echo planted | git hash-object -w --stdin)
		git update-index --cacheinfo 100644,$id,${SETTINGS}
		git update-index --skip-worktree ${SETTINGS}
		git commit -qm planted; git update-ref refs/heads/main HEAD`);
	await m.ok("diff", w.id);
	assert.equal(await read(`${w.path}/${SETTINGS}`), '{"v":2}\n');

	await w.sh("git reset -q --soft $(git rev-list --max-parents=0 HEAD)");
	await m.ok("diff", w.id);
	assert.equal(await read(`${w.path}/${SETTINGS}`), '{"v":2}\n');

	await w.sh(`git reset -q ${tip}; git branch -f main HEAD~`);
	await w.settled();
});

test("the user's own edit of a protected file is left, with a note", async () => {
	await m.write(`${w.path}/${SETTINGS}`, '{"mine":1}\n');
	await rebaseOver({ [SETTINGS]: '{"v":3}\n' });

	await until(async () => (await w.notes(/settings\.json changed/)).length);
	assert.equal(await read(`${w.path}/${SETTINGS}`), '{"mine":1}\n');
	await m.write(`${w.path}/${SETTINGS}`, '{"v":3}\n');
});

test("a protected file is never refreshed through a link", async () => {
	const decoy = await m.write("decoy/file", "decoy\n");

	await fs.symlink(`${m.home}/decoy`, `${w.path}/.claude/agents`);
	await rebaseOver({ ".claude/agents/new.md": "new\n" });

	await until(async () => (await w.notes(/new\.md changed/)).length);
	assert.deepEqual(await fs.readdir(`${m.home}/decoy`), ["file"]);
	assert.equal(await read(decoy), "decoy\n");
	await fs.rm(`${w.path}/.claude/agents`);
});

test("what a protected link leads to is treated as protected", async () => {
	const [settings, servers] = ["my config/settings.json", "servers.json"];
	const linking = await m.repo({
		files: {
			[settings]: "1\n",
			[servers]: "1\n",
			"my config/skills/a.md": "a\n",
		},
	});

	await fs.symlink("my config", `${linking}/.claude`);
	await fs.symlink(servers, `${linking}/.mcp.json`);
	await m.git(linking, "add", "-A");
	await m.git(linking, "commit", "-qm", "Link");
	const l = await worktree(m, linking);

	await l.commit(".claude/skills/a.md", "edited");
	await l.sees(
		"main",
		await commit(m, linking, { [settings]: "2\n", [servers]: null }),
	);
	await l.sh("git rebase -q main");
	assert.deepEqual((await l.summary()).callouts, []);
	assert.equal(
		await l.sh("cat .claude/settings.json .claude/skills/a.md"),
		"2\nedited",
	);
	assert.notEqual((await l.try("echo planted >.mcp.json")).code, 0);

	await l.sh(`git update-index --add --cacheinfo 100644,$(echo 3 | git hash-object -w --stdin),${servers}
		git update-index --skip-worktree ${servers}`);
	assert.deepEqual((await l.summary()).callouts, [servers]);
});

test("husky's hooks run inside", async () => {
	await fs.cp(`${nodeModules}/husky`, `${w.path}/node_modules/husky`, {
		recursive: true,
	});
	await w.sh(`node node_modules/husky/bin.js
		echo 'test ! -e bad.txt' >.husky/pre-commit; touch bad.txt; git add -A`);

	assert.match((await w.try("git commit -m bad")).stderr, /husky - pre-commit/);
	await w.sh("git rm -qf bad.txt; git commit -qm good");
	assert.doesNotMatch(await read(`${repo}/.git/config`), /husky/);
});

test("no placeholder shows after the daemon is killed", async () => {
	const other = await worktree(m, await m.repo());

	await other.sh("test -f opencode.json");
	process.kill((await m.json("status")).pid, "SIGKILL");
	assert.equal(await other.git("status", "--porcelain"), "");
	await until(async () => (await m.ctl(["start"])).code === 0);
	assert.equal(await other.sh("git add .; git status --porcelain"), "");
});
