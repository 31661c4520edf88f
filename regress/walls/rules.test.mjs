// toyonctl allow, revoke and walls, for paths and variables.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { bin, libexec, machine, root } from "../lib/machine.mjs";
import { both, sandbox } from "./walls.mjs";

const m = await machine(undefined, { env: { DECOY_KEY: "decoy" } });
after(() => m.close());

m.env.TOYON_HOME = `${m.dir}/top/deep/toyon`;
m.env.PATH += `:${m.dir}/top/bin`;
await m.write(`${m.dir}/top/bin/tool`, "x");
await m.write(
	`${m.toyonHome}/agents.json`,
	JSON.stringify({
		claude: {
			read: [`${m.dir}/for-agent`, m.toyonHome, `${m.toyonHome}/token`],
		},
	}),
);
await m.write(`${m.dir}/for-agent/file`, "x");

const repo = await m.repo({ name: `${m.dir}/top/deep/repo` });
const w = await m.worktree(repo);
const other = sandbox(m, await m.worktree(repo));
const boxes = both(m, w);
const [agent, work] = boxes;

const rule = (verb, ...words) => m.ok(verb, "--worktree", w.id, ...words);

async function allow(t, ...words) {
	await rule("allow", ...words);
	t.after(() => rule("revoke", ...words));
}

async function rowOf(file) {
	return (await m.json("walls", w.id)).paths.find((row) => row.path === file);
}

test("allow read shows a folder to one worktree, until revoked", async () => {
	const file = await m.write("notes/file", "x");
	const notes = `${m.home}/notes`;

	await work.cannot(`cat ${file}`);
	await rule("allow", "read", notes);
	for (const box of boxes) {
		await box.can(`cat ${file}`);
		await box.cannot(`echo x >>${file}`, `touch ${notes}/new`);
	}
	await other.cannot(`cat ${file}`);
	assert.equal((await rowOf(notes)).access, "read");

	await rule("revoke", "read", notes);
	for (const box of boxes) await box.cannot(`cat ${file}`);
	assert.equal(await rowOf(notes), undefined);
});

test("allow write for a project reaches all its worktrees", async () => {
	const file = await m.write(`${m.dir}/out/file`, "");
	const words = ["--project", repo, "write", `${m.dir}/out`];

	await m.ok("allow", ...words);
	for (const box of [...boxes, other]) await box.can(`printf x >>${file}`);
	assert.equal((await rowOf(`${m.dir}/out`)).access, "write");
	await m.ok("revoke", ...words);
	for (const box of [...boxes, other]) await box.cannot(`printf y >>${file}`);
	assert.equal(await fs.readFile(file, "utf8"), "xxx");
});

test("allow env passes one variable, until revoked", async () => {
	await rule("allow", "env", "DECOY_KEY");
	for (const box of boxes)
		assert.equal(await box.can("printenv DECOY_KEY"), "decoy");
	await other.cannot("printenv DECOY_KEY");
	assert.ok(
		(await m.json("walls", w.id)).env.some((e) => e.name === "DECOY_KEY"),
	);
	await rule("revoke", "env", "DECOY_KEY");
	for (const box of boxes) await box.cannot("printenv DECOY_KEY");
});

test("revoke says when another rule still opens the same", async () => {
	const words = ["env", "DECOY_KEY"];

	await rule("allow", ...words);
	await m.ok("allow", "--project", repo, ...words);
	assert.match(await rule("revoke", ...words), /Another rule/);
	assert.doesNotMatch(
		await m.ok("revoke", "--project", repo, ...words),
		/Another rule/,
	);
});

test("walls says which sandbox sees what", async () => {
	const expected = [
		[w.path, "write", "both"],
		[`${w.path}/.mcp.json`, "protected", "both"],
		[m.home, "scratch", "both"],
		[m.toyonHome, "hidden", "both"],
		[`${m.dir}/for-agent`, "read", "agent"],
	];

	for (const [file, access, which] of expected) {
		const row = await rowOf(file);

		assert.deepEqual([row.access, row.sandbox], [access, which], file);
	}
});

test("what no rule may open is refused, with the reason", async () => {
	await fs.symlink(`${m.toyonHome}/token`, `${m.dir}/alias`);
	const refused = [
		["read", `${m.toyonHome}/token`, /Toyon's own folder/],
		["write", `${m.toyonHome}/agents.json`, /Toyon's own folder/],
		["socket", `${m.toyonHome}/control`, /Toyon's own folder/],
		["read", m.toyonHome, /Toyon's own folder/],
		["read", `${m.dir}/alias`, /Toyon's own folder/],
		["read", "/proc/1", /processes and devices/],
		["write", "/dev", /processes and devices/],
		["read", "/", /has its own/],
		["read", "/tmp", /has its own/],
		["write", `${repo}/.git/config`, /shared \.git/],
		["write", repo, /main checkout/],
		["write", libexec, /programs that Toyon runs/],
		["write", `${m.dir}/top/bin`, /programs that Toyon runs/],
		["read", `${m.dir}/absent`, /No such file/],
		["socket", `${repo}/README.md`, /neither a socket/],
	];

	for (const [kind, file, reason] of refused) {
		const result = await m.ctl(["allow", "--worktree", w.id, kind, file]);

		assert.equal(result.code, 1, `${kind} ${file}`);
		assert.match(result.stderr, reason);
	}
});

test("agents.json opens its paths to the agent, but never the token", async () => {
	await agent.can(`cat ${m.dir}/for-agent/file`);
	await work.cannot(`cat ${m.dir}/for-agent/file`);
	await agent.cannot(`cat ${m.toyonHome}/token`);
});

test("under a writable folder, what is hidden stays hidden and in place", async (t) => {
	const top = `${m.dir}/top`;

	await allow(t, "write", top);
	for (const box of boxes) {
		await box.can(`echo x >${top}/deep/new && git log`);
		await box.cannot(
			`cat ${m.toyonHome}/token`,
			`echo x >${m.toyonHome}/agents.json`,
			`cat ${repo}/README.md`,
			`echo x >${repo}/new`,
			`mv ${top}/deep ${top}/moved`,
			`mv ${m.toyonHome} ${top}/deep/moved`,
			`echo x >${top}/bin/git`,
		);
	}
});

test("under a writable folder, Toyon's programs stay read-only", async (t) => {
	await allow(t, "write", root);
	for (const folder of [bin, libexec])
		assert.match(await work.can(`findmnt -no OPTIONS ${folder}`), /^ro,/);
	assert.match(await work.can(`findmnt -no OPTIONS ${root}`), /^rw,/);
});

test("the main checkout can be allowed for reading, without its .git", async (t) => {
	await allow(t, "read", repo);
	await work.can(`cat ${repo}/README.md`);
	await work.cannot(`cat ${repo}/.git/config`);
});

test("the home can be allowed by name, and git still works", async (t) => {
	await m.write("visible", "x");
	await allow(t, "read", m.home);
	await work.can("cat ~/visible && git commit --allow-empty -m Work");
});

test("a rule whose folder has become a link opens nothing", async (t) => {
	const secret = await m.write(".ssh/key", "x");

	await m.write(`${m.dir}/shared/inner/key`, "x");
	await allow(t, "read", `${m.dir}/shared/inner`);
	await allow(t, "write", `${m.dir}/shared`);
	await work.can(`cat ${m.dir}/shared/inner/key`);

	await m.ok("stop");
	await fs.rm(`${m.dir}/shared/inner`, { recursive: true });
	await fs.symlink(`${m.home}/.ssh`, `${m.dir}/shared/inner`);
	await work.cannot(`cat ${m.dir}/shared/inner/key`, `cat ${secret}`);
});

test("another project in an allowed folder is hidden until it is named", async (t) => {
	const another = await m.repo({ name: `${m.dir}/code/another` });

	await m.write(`${m.dir}/code/plain`, "x");
	await m.ok("open", "--yes", "--no-browser", another);
	await allow(t, "write", `${m.dir}/code`);
	await work.can(`cat ${m.dir}/code/plain`);
	await work.cannot(
		`cat ${another}/README.md`,
		`touch ${another}/.git/hooks/new`,
		`mv ${another} ${another}.moved`,
	);
	await allow(t, "read", another);
	await work.can(`cat ${another}/README.md`);
});

test("an agents.json that is a link stays closed where it leads", async (t) => {
	const real = await m.write("dotfiles/agents.json", "{}");

	await m.write("dotfiles/plain", "x");
	await fs.rm(`${m.toyonHome}/agents.json`);
	await fs.symlink(real, `${m.toyonHome}/agents.json`);
	await allow(t, "write", `${m.home}/dotfiles`);
	await agent.can("cat ~/dotfiles/plain");
	await agent.cannot(`grep { ${real}`, `echo x >${real}`, `rm ${real}`);

	const named = await m.ctl(["allow", "--worktree", w.id, "read", real]);
	assert.match(named.stderr, /agents\.json.* is a link to it/);
});

test("a variable is not passed on once it holds the token", async () => {
	const unset = await m.ctl(["allow", "--worktree", w.id, "env", "LATER"]);

	assert.match(unset.stdout + unset.stderr, /no such variable.*restart/);
	await rule("allow", "env", "DECOY_KEY");
	m.env.LATER = `Bearer ${await m.token()}`;
	await m.ok("restart");
	await work.can("printenv DECOY_KEY");
	await work.cannot("printenv LATER");

	const set = await m.ctl(["allow", "--project", repo, "env", "LATER"]);
	assert.match(set.stderr, /holds Toyon's token/);
});
