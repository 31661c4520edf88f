// Stored files that are damaged, or that a newer Toyon wrote.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { said, script, turn } from "../lib/agents.mjs";
import { isRoot, succeeded } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { faults, read, refused, sh } from "./support.mjs";

const m = await scriptedMachine();

const [repo, otherRepo] = [await m.repo(), await m.repo()];
const make = (where) => m.worktree(where, "--agent", "scripted");
const [sound, w, ofOther] = [
	await make(repo),
	await make(repo),
	await make(otherRepo),
];
const state = (kind, id) => `${m.toyonHome}/state/${kind}/${id}.json`;
const projectOf = async ({ id }) =>
	state("projects", JSON.parse(await read(state("worktrees", id))).project);

for (const { id } of [w, ofOther]) await sh(m, id, "echo work >draft");
await m.ok("mode", sound.id, "ask");
await turn(m, sound.id, script({ run: "true" }));
await m.ok("remote", "toyon.example.com");
succeeded(
	await m.ctl(["login", "codex", "--key"], { input: "made-up" }),
	"login",
);

const records = [
	state("worktrees", w.id),
	await projectOf(ofOther),
	state("cards", (await m.json("cards"))[0].id),
	state("keys", "codex"),
	...(await fs.readdir(`${m.toyonHome}/state/remote`)).map(
		(name) => `${m.toyonHome}/state/remote/${name}`,
	),
];

// As after a kill, the project still takes the worktree for its spare.
const project = await projectOf(w);
await m.ok("stop");
const originals = await Promise.all(records.map(read));
const withSpare = JSON.stringify({
	...JSON.parse(await read(project)),
	spare: w.id,
});

const edit = (change) => (file, text) =>
	fs.writeFile(file, JSON.stringify(change(JSON.parse(text))));
const retyped = (record) =>
	Object.fromEntries(Object.keys(record).map((key) => [key, 1]));

const DAMAGE = {
	truncated: (file, text) => fs.writeFile(file, text.slice(0, 20)),
	garbage: (file) => fs.writeFile(file, Buffer.from([0xff, 0, 0xfe, 10])),
	empty: (file) => fs.writeFile(file, ""),
	"of wrong types": edit(retyped),
	"a folder": (file) => fs.rm(file).then(() => fs.mkdir(file)),
	"from a newer Toyon": edit((record) => ({ ...record, version: 2 })),
	...(isRoot ? {} : { unreadable: (file) => fs.chmod(file, 0) }),
};

async function look(file) {
	const { ino, ctimeMs, size } = await fs.stat(file);

	return { ino, ctimeMs, size };
}

async function putBack() {
	await m.ok("stop");
	for (const [index, file] of records.entries()) {
		await fs.rm(file, { recursive: true, force: true });
		await fs.writeFile(file, originals[index]);
	}
}

for (const [how, damage] of Object.entries(DAMAGE))
	test(`records that are ${how} are named, and left alone`, async (t) => {
		t.after(putBack);
		await fs.writeFile(project, withSpare);
		for (const [index, file] of records.entries())
			await damage(file, originals[index]);
		const before = await Promise.all(records.map(look));

		const { stdout, stderr } = await m.ctl(["ls", "--json"]);
		assert.ok(JSON.parse(stdout).some(({ id }) => id === sound.id));
		for (const file of records) assert.ok(stderr.includes(file), file);
		if (how.includes("newer")) assert.match(stderr, /newer Toyon.*upgrade/);

		await refused(m, ["rm", "--force", w.id], /left as it is/);
		await refused(m, ["remote", "off"], /left as it is/);
		await m.ok("rm", await m.ok("new", "--project", repo));

		assert.deepEqual(await Promise.all(records.map(look)), before);
		for (const { path } of [w, ofOther])
			assert.equal(await read(`${path}/draft`), "work\n");
	});

test("so is one with a damaged comment, and doctor says so", async (t) => {
	const comments = [{ id: 1, path: "a", text: 7 }];

	t.after(putBack);
	await edit((r) => ({ ...r, review: { comments } }))(records[0], originals[0]);
	assert.ok((await faults(m)).includes(records[0]));
});

test("a folder of records that is a file stops nothing else", async () => {
	const keys = `${m.toyonHome}/state/keys`;

	await fs.rename(keys, `${keys}.away`);
	await fs.writeFile(keys, "");
	assert.match((await m.ctl(["ls"])).stderr, /keys: Not a directory/);
	await m.ok("stop");
	await fs.rm(keys);
	await fs.rename(`${keys}.away`, keys);
});

test("opening a project whose record is lost finds its worktrees", async () => {
	await fs.rm(records[1]);
	await refused(m, ["show", ofOther.id], /opening the project/);
	await m.ok("open", "--yes", "--no-browser", otherRepo);
	assert.equal(await sh(m, ofOther.id, "cat draft"), "work");
	assert.deepEqual((await m.json("status")).faults, []);
});

test("a chat that is damaged is shown around that, and goes on", async () => {
	await turn(m, w.id, "first");
	await m.ok("stop");
	const lines = (await read(w.transcript)).split("\n");
	lines.splice(1, 0, '{"seq":2,"ty\0\0', "[]");
	const damaged = `${lines.join("\n")}no row of ours`;
	await fs.writeFile(w.transcript, damaged);

	assert.equal(said(await turn(m, w.id, "second")), "Heard: second");
	const events = await m.events(w.id);
	assert.equal(said(events), "Heard: firstHeard: second");
	assert.equal(events.filter(({ text }) => /damaged/.test(text)).length, 3);
	assert.match(await m.ok("chat", w.id), /first.*damaged.*second/s);
	assert.match(await faults(m), /jsonl:2: a damaged line, of 3/);
	assert.ok((await read(w.transcript)).startsWith(damaged));
});

test("a file of the user's that has only comments is empty", async () => {
	await m.write(`${repo}/toyon.json`, "// later\n/* { */\n");
	await m.write(`${m.toyonHome}/agents.json`, "\ufeff// none yet\r\n");
	await m.ok("open", "--no-browser", repo);
	await m.ok("agents");
});
