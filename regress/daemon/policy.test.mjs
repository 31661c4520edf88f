// The managed policy, changed under one running daemon.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, beforeEach, test } from "node:test";
import { setAgent } from "../lib/agents.mjs";
import { isRoot, machine, run, succeeded } from "../lib/machine.mjs";
import { addMuteAgent, start } from "./support.mjs";

const FOLDER = "/etc/toyon";
const FILE = `${FOLDER}/policy.json`;

const system = async (...argv) => succeeded(await run(argv), argv.join(" "));

// The daemon starts on a machine that has never had a policy.
await system("umount", FOLDER);
fs.rmSync(FOLDER, { recursive: true });

const m = await machine(null, { root: true });
after(() => m.close());
await addMuteAgent(m);
await start(m);
const repo = await m.repo();

// The last test's folder is replaced, and not merely emptied.
beforeEach(() => fs.rmSync(FOLDER, { recursive: true, force: true }));

function deploy(policy) {
	fs.mkdirSync(FOLDER, { recursive: true, mode: 0o755 });
	fs.writeFileSync(
		FILE,
		typeof policy === "string" ? policy : JSON.stringify(policy),
		{ mode: 0o644 },
	);
}

const create = (agent) => m.ctl(["new", "--project", repo, "--agent", agent]);

async function allowed(agent) {
	const { code, stderr } = await create(agent);

	assert.equal(code, 0, stderr);
}

async function refused(agent, why) {
	const { code, stderr } = await create(agent);

	assert.equal(code, 1);
	assert.match(stderr, why);
	assert.match(stderr, /\/etc\/toyon/);
}

test("no file, an absent key and an unknown key all allow", async () => {
	await allowed("mute");
	deploy({ somethingNew: [1] });
	await allowed("mute");
});

test("agents lists the only ones, and an empty list none", async () => {
	deploy({ agents: ["mute"] });
	await allowed("mute");
	await refused("claude", /does not allow the agent claude/);
	deploy({ agents: [] });
	await refused("mute", /does not allow the agent mute/);
});

test("customAgents turns off a user's own, listed or not", async () => {
	deploy({ customAgents: false, agents: ["mute", "claude"] });
	await refused("mute", /turns off custom agents/);
	await allowed("claude");
	deploy({ customAgents: true });
	await allowed("mute");
});

test("so is a built-in agent whose program agents.json changes", async () => {
	deploy({ customAgents: false });
	for (const [id, entry] of [
		["claude", { args: "--cli" }],
		["claude", { env: { CLAUDE_CODE_EXECUTABLE: "/bin/mine" } }],
		["codex", { env: { BUN_OPTIONS: "--preload=mine.js" } }],
		["opencode", { env: { LD_PRELOAD: "mine.so" } }],
	]) {
		await setAgent(m, id, entry);
		await refused(id, /turns off custom agents.*out of agents.json/);
		await setAgent(m, id, { env: { ANTHROPIC_MODEL: "another" } });
	}
	await allowed("claude");
});

test("a file that cannot be understood turns all off", async () => {
	for (const [text, why] of [
		["", /policy.json:1/],
		['{\n"agents": [', /policy.json:2/],
		['{"agents": [], "agents": ["claude"]}', /duplicate/],
		["[]", /JSON object/],
		[{ agents: "claude" }, /list of strings/],
		[{ agents: ["claude", 1] }, /list of strings/],
		[{ agents: null }, /list of strings/],
		[{ customAgents: "false" }, /true or false/],
	]) {
		deploy(text);
		await refused("claude", why);
		assert.match((await m.ctl(["agents"])).stderr, why);
	}
});

test("a file or folder that others can write turns all off", async () => {
	deploy({});
	for (const [path, loose, tight] of [
		[FILE, 0o664, 0o644],
		[FILE, 0o646, 0o644],
		[FOLDER, 0o1777, 0o755],
	]) {
		fs.chmodSync(path, loose);
		await refused("claude", new RegExp(`${path} must be writable by root`));
		fs.chmodSync(path, tight);
	}
	await allowed("claude");

	// Whoever can write the folder gains nothing by removing the file.
	fs.chmodSync(FOLDER, 0o777);
	fs.rmSync(FILE);
	await refused("claude", /toyon must be writable by root/);
});

test("a file that is not root's turns all off", async () => {
	deploy({});

	// An ordinary user cannot give a file away, but to the root of that user's
	// namespace the machine's own files are a stranger's.
	if (isRoot) fs.chownSync(FILE, 1234, 0);
	else await system("mount", "--bind", "/bin/sh", FILE);
	await refused("claude", /policy.json must belong to root/).finally(
		() => isRoot || system("umount", FILE),
	);
});

test("what is not a file of that folder turns all off", async () => {
	fs.mkdirSync(FOLDER, 0o755);
	await system("mkfifo", FILE);
	await refused("claude", /regular file/);

	for (const target of [await m.write("mine.json", "{}"), "nowhere"]) {
		fs.rmSync(FILE);
		fs.symlinkSync(target, FILE);
		await refused("claude", /cannot read/);
	}
});
