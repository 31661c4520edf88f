// The commands for projects, worktrees and rules, as a person uses them.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { bin, machine } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({ name: "my shop", files: { "src/a.txt": "a\n" } });
const inside = { cwd: `${repo}/src` };
const w = await m.worktree(repo, "--title", "First task");

test("by itself it opens the current folder's project", async () => {
	const { code, stdout } = await m.ctl([], inside);

	assert.equal(code, 0);
	assert.ok(stdout.includes(`toyonctl new --project '${repo}'`), stdout);
	assert.equal((await m.json(repo)).path, repo);
});

test("a folder that is no repository is refused", async () => {
	const { code, stderr } = await m.ctl([m.dir]);

	assert.equal(code, 1);
	assert.match(stderr, /git/);
});

test("a URL is cloned into the current folder, but over nothing", async () => {
	const url = `file://${await m.repo({ name: "origin.git" })}/`;

	assert.equal((await m.json("open", url)).path, `${m.dir}/origin`);
	const again = await m.ctl(["open", url]);
	assert.equal(again.code, 1);
	assert.match(again.stderr, /exists already; open it with/);
});

test("new makes variants in the current folder's project", async () => {
	const { stdout } = await m.ctl(["new", "--variants", "2"], inside);
	const ids = stdout.trim().split("\n");
	const listed = await m.json("ls");

	assert.equal(new Set(ids).size, 2);
	for (const id of ids) {
		assert.equal(listed.find((one) => one.id === id).project, repo);
		await m.ok("rm", id);
	}
});

test("ls and show describe a worktree, found by a prefix", async () => {
	const row = new RegExp(
		`^${w.id} +idle +\\w+ +auto +my shop +First task$`,
		"m",
	);

	assert.match(await m.ok("ls", "--all"), row);
	assert.ok((await m.ok("show", w.id.slice(0, -1))).includes(w.path));
	assert.equal((await m.ctl(["show", "nothing-like-it"])).code, 1);
});

test("a rule is for the current folder's project, by whole path", async () => {
	const file = await m.write("notes/todo", "milk\n");
	const rule = ["read", "../../notes"];

	assert.notEqual((await m.sh(w.id, `cat ${file}`)).code, 0);
	assert.equal(
		(await m.ctl(["allow", ...rule], inside)).stdout.split("\n")[0],
		`Rule added: read ${m.home}/notes`,
	);
	assert.equal((await m.sh(w.id, `cat ${file}`)).stdout, "milk\n");
	assert.match(await m.ok("walls", w.id), /^read +both +\S+\/notes /m);

	assert.equal((await m.ctl(["revoke", ...rule], inside)).code, 0);
	assert.notEqual((await m.sh(w.id, `cat ${file}`)).code, 0);
});

test("a rule can be revoked after its folder has gone", async () => {
	await m.write("brief/note", "");
	await m.ok("allow", "--worktree", w.id, "read", "home/brief");
	await fs.rm(`${m.home}/brief`, { recursive: true });
	await m.ok("revoke", "--worktree", w.id, "read", "./home/brief/");
});

test("a rule does not follow a link that a sandbox made", async () => {
	const allow = (path, cwd) =>
		m.ctl(["allow", "--worktree", w.id, "read", path], { cwd });

	await m.write("private/key", "");
	await m.sh(w.id, `ln -s ${m.home}/private docs`);
	assert.match((await allow("docs", w.path)).stderr, /could have made/);
	await fs.rename(`${w.path}/docs`, `${m.dir}/docs`);
	assert.equal((await allow("docs", m.dir)).code, 0);
});

test("a repository's text cannot steer the terminal", async () => {
	const trick = "\x1b]0;owned\x07\u009b2J\u202e";
	const project = await m.repo({ name: `p${trick}` });
	const { id, path } = await m.worktree(project);

	await fs.writeFile(`${path}/trick`, `${trick}\r\n`);
	for (const args of [
		["open", project],
		["ls"],
		["ls", "--json"],
		["show", id],
		["walls", id],
		["diff", id],
		["diff", id, "--json"],
	]) {
		const argv = [`${bin}/toyonctl`, ...args];
		const { screen, code } = await onTerminal(m, argv).ended;

		assert.equal(code, 0, screen);
		assert.match(screen, /owned/);
		for (const control of "\x1b\x07\u009b\u202e")
			assert.ok(!screen.includes(control), `${args}: ${screen}`);
	}
	assert.ok((await m.ok("diff", id)).includes(trick), "a patch must apply");
});

test("wait, ls and show tell of a failed check, whose tabs stay tabs", async () => {
	const check = String.raw`printf 'a\tb\n'; false`;
	const files = { "toyon.json": JSON.stringify({ check }) };
	const { id } = await m.worktree(await m.repo({ files }));

	assert.equal((await m.ctl(["wait", id])).stderr, "");
	await m.sh(id, "touch new");
	assert.match((await m.ctl(["check", id])).stderr, /a\tb/);
	assert.match((await m.ctl(["wait", id])).stderr, /check --fix/);
	assert.match(await m.ok("ls"), new RegExp(`^${id} .* failed `, "m"));
	assert.match(await m.ok("show", id), /^check +failed$/m);
});

test("land says where the work went, and what to look at", async () => {
	await m.sh(w.id, "mkdir -p pkg/.claude; echo {} >pkg/.claude/settings.json");
	assert.equal((await m.ctl(["rm", w.id])).code, 1);
	const { commit } = await m.json("diff", w.id);
	const said = await m.ok("land", w.id, "--commit", commit, "-m", "Add it");
	const head = await m.git(repo, "rev-parse", "--short=12", "main");

	assert.ok(said.includes(`main is now at ${head}`), said);
	assert.match(said, /^ {2}pkg\/\.claude\/settings\.json$/m);
	await m.ok("rm", w.id);
});
