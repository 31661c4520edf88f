// What a user's configuration of git, or a project's, must not change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { configure } from "../git/repo.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { contents, project, worktree } from "../review/support.mjs";

const m = await scriptedMachine();

async function configured(files, config) {
	const repo = await project(m, files);

	for (const setting of config.split(/\s+/).filter(Boolean))
		await m.git(repo, "config", ...setting.split("="));
	return repo;
}

const WRITE = String.raw`printf 'a\nb\n' >lf; printf 'a\r\nb\r\n' >crlf
	printf 'a\r\nb\n' >mixed; printf '\0\r\n' >binary; echo '$Id: x $' >id`;

for (const [attributes, config] of [
	["", "core.autocrlf=true core.safecrlf=true"],
	["* text\nid ident\n", "core.eol=crlf"],
])
	test(`files come back to the byte with ${JSON.stringify(attributes)} ${config}`, async () => {
		const files = { ".gitattributes": attributes, old: "old\n", too: "too\n" };
		const w = await worktree(m, await configured(files, config));

		await w.sh(`${WRITE}; git add -A 2>/dev/null && git commit -qm ends || :`);
		const first = await contents(w.path);

		await w.turn(String.raw`rm lf crlf binary id old; printf 'c\r\n' >>mixed`);
		await w.sh("echo too >too");
		const second = await contents(w.path);

		await m.ok("rewind", w.id, "1");
		assert.deepEqual(await contents(w.path), { ...first, too: second.too });
		await m.ok("rewind", w.id, "undo");
		assert.deepEqual(await contents(w.path), second);

		await w.sh(WRITE);
		const last = await contents(w.path);

		await m.ok("archive", w.id);
		await m.ok("restore", w.id);
		assert.deepEqual(await contents(w.path), last);
	});

test("review and landing read git the same under any settings", async () => {
	const repo = await configured(
		{ a: "one\n\ntwo\n" },
		`color.ui=always column.ui=always core.abbrev=4 core.quotePath=true
		core.splitIndex=true diff.context=0 diff.noprefix=true diff.external=false
		diff.orderFile=order diff.renames=copies diff.suppressBlankEmpty=true
		format.pretty=oneline grep.patternType=perl log.showSignature=true
		i18n.logOutputEncoding=ISO-8859-1 merge.ff=false commit.cleanup=strip
		status.showUntrackedFiles=no status.branch=true safe.bareRepository=explicit
		branch.main.mergeOptions=--no-ff`,
	);
	await configure(m, repo, { land: { method: "squash" } });
	const w = await worktree(m, repo);

	await w.sh(
		"echo é >>a; git commit -qam Café --author 'Zoë <z@example.test>'",
	);
	assert.match(await m.ok("diff", w.id), /a\/a\n.*\n \n two\n\+é/s);
	assert.equal((await w.get("hunks?path=a")).total, 4);
	assert.match(await m.ok("log", w.id, "--json"), /Zoë.*Café/);
	assert.equal(await m.ok("grep", w.id, "é"), "a:4:é");

	await m.ok("land", "--yes", w.id);
	assert.match(await m.git(repo, "cat-file", "commit", "main"), /Zoë.*Café/s);
});

test("a merge strategy of the user's cannot drop the work that lands", async () => {
	const repo = await configured(
		{ a: "one\n" },
		"branch.main.mergeOptions=-sours pull.twohead=ours",
	);
	const w = await worktree(m, repo);

	await w.sh("echo two >a");
	await m.ok("land", "--yes", w.id);
	assert.equal((await m.git(repo, "show", "main:a")).trim(), "two");
});

test("a .gitignore that unignores dot-files shows no placeholder in a folder", async () => {
	const w = await worktree(m, await project(m, { ".gitignore": "!.*\n" }));

	await w.sh("touch .claude/skills/a; git add -A || :; git commit -qm skill");
	assert.equal(await w.sh("git ls-files"), ".claude/skills/a\n.gitignore");
	assert.doesNotMatch(await w.sh("git status -suall"), /keep|gitignore/);
	assert.doesNotMatch(
		await m.git(w.path, "status", "-suall"),
		/keep|gitignore/,
	);
	assert.doesNotMatch(await m.ok("diff", w.id), /mcp\.json|keep|gitignore/);
});
