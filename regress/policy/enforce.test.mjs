// Each key of the managed policy, at each way in, and on what already runs.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, beforeEach, test } from "node:test";
import { chatIn } from "../chat/support.mjs";
import { child, isAlive, start } from "../daemon/support.mjs";
import { said, scriptedAgent, untilSaid } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import {
	allow,
	greeter,
	hear,
	inside,
	reasonFor,
	serve,
} from "../network/decoys.mjs";
import { running, serverIn } from "../preview/support.mjs";
import { assertRefused, checks, deploy, FILE } from "./support.mjs";

const [LISTED, OTHER, AGENTS, HELD] = [7001, 7002, 7003, 7004];
const at = (port) => `localhost:${port}`;

const m = await machine(null, { root: true });
after(() => m.close());
await scriptedAgent(m, { hosts: [at(AGENTS)] });
for (const port of [LISTED, OTHER, AGENTS])
	await greeter(port, "127.0.0.1", "hello");

const parent = await start(m);
const repo = await m.repo();
const chat = await chatIn(m, repo, "--agent", "scripted");
const NEW = ["new", "--project", repo, "--agent", "scripted"];

const inForce = async () => (await m.api("GET", "/policy")).body;

// Unlike a request, reading this does not make the daemon look at the policy.
const modeOf = async (id) => (await m.json("show", id)).mode;

beforeEach(async () => {
	deploy({});
	await inForce();
});

test("the API and doctor give each setting with its file", async () => {
	const policy = {
		...{ agents: ["scripted"], allowedHosts: ["*.example.test"] },
		...{ brandedListener: false, customAgents: true, deploy: false },
		...{ planSignIn: false, remote: "tailscale", unsandboxed: false },
		updates: false,
	};

	deploy(policy);
	assert.deepEqual(
		(await inForce()).filter(({ key }) => key !== "autoMode"),
		Object.entries(policy).map(([key, value]) => ({ key, value, file: FILE })),
	);
	assert.deepEqual(
		(await inForce()).find(({ key }) => key === "autoMode"),
		{ key: "autoMode", value: true, file: null },
	);
	const doctor = await m.json("doctor");
	assert.deepEqual(
		doctor.filter(({ name }) => name === "policy").map(({ detail }) => detail),
		Object.entries(policy).map(
			([key, value]) => `${key} is ${JSON.stringify(value)}, by ${FILE}`,
		),
	);
});

test("a file that is replaced, rewritten, removed or made is seen at once", async (t) => {
	const events = (await connect(t, m)).open("/events");
	const has = (word, times = 1) =>
		events.until(({ pieces }) => pieces.join("").split(word).length > times);

	await has('"cards"');
	for (const [i, change] of [
		() => deploy({ deploy: false }),
		() => fs.writeFileSync(FILE, '{"updates": false}'),
		() => fs.rmSync(FILE),
		() => fs.writeFileSync(FILE, '{"deploy": false}'),
	].entries()) {
		change();
		await has('"policy"', i + 1);
	}
});

// Doctor would take an exit just after the answer for a crash.
test("toyon-policyd leaves a question that came with a change to its successor", async () => {
	const first = await child(parent, "toyon-policyd");

	process.kill(first, "SIGSTOP");
	const asked = inForce();
	await m.ok("status");
	deploy({ deploy: false });
	process.kill(first, "SIGCONT");

	const rows = await asked;
	assert.ok(!isAlive(first));
	assert.equal(rows.find(({ key }) => key === "deploy").value, false);
});

test("allowedHosts caps rules, an agent's hosts and the registries", async () => {
	const targets = [LISTED, OTHER, AGENTS].map(at);
	const hosts = (rows) => rows.map(({ host }) => host);

	await allow(m, chat.id, at(LISTED), at(OTHER), "*");
	assert.equal(await hear(m, chat.id, ...targets), "hello hello hello");

	deploy({ allowedHosts: [at(LISTED), "pypi.org", "a.example.test:443"] });
	assert.equal(
		await hear(m, chat.id, ...targets),
		"hello ECONNREFUSED ECONNREFUSED",
	);
	assert.ok((await reasonFor(m, chat.id, at(OTHER))).includes(FILE));

	const walls = await m.json("walls", chat.id);
	assert.deepEqual(hosts(walls.hosts), [
		at(LISTED),
		"pypi.org",
		"a.example.test:443",
		"pypi.org",
	]);
	for (const host of [at(OTHER), at(AGENTS), "registry.npmjs.org"])
		assert.ok(hosts(walls.barred).includes(host), host);
	assert.match(
		await m.ok("walls", chat.id),
		/allowedHosts .*pypi.* \/etc\/toyon/,
	);

	await assertRefused(
		m,
		["allow", "--worktree", chat.id, "host", at(7005)],
		/host localhost:7005/,
	);
	await assertRefused(m, ["agents", "install", "codex"], /registry.npmjs.org/);

	const gateway = (port) =>
		m.api("POST", "/agents/codex/key", {
			body: { key: "made-up", gateway: `http://${at(port)}` },
		});
	assert.equal((await gateway(OTHER)).status, 403);
	assert.equal((await gateway(LISTED)).status, 200);

	deploy({});
	assert.equal(await hear(m, chat.id, ...targets), "hello hello hello");
});

test("a tightened allowedHosts cuts a connection, with no request made", async () => {
	await serve(HELD, "127.0.0.1", (socket) => socket.write("."));
	await allow(m, chat.id, at(HELD));
	const client = inside(
		m,
		chat.id,
		`net.connect(${HELD}, "127.0.0.1").on("error", () => {})
			.on("data", () => console.log("open"))
			.on("close", () => console.log("cut"))`,
	);

	assert.equal(await client.line(), "open");
	deploy({ allowedHosts: [] });
	await until(() => client.exitCode !== null);
	assert.equal(await client.line(), "cut");
});

test("an agent that is forbidden in mid-turn is stopped", async () => {
	await chat.begin({ say: "At work." }, { hang: true });
	await untilSaid(m, chat.id, "At work.");

	deploy({ customAgents: false });
	assert.match(
		JSON.stringify(await chat.rest()),
		/policy.json turns off custom/,
	);
	assert.equal(said(await chat.send({ say: "Again." })), "");

	deploy({ agents: ["scripted"] });
	assert.equal(said(await chat.send({ say: "Again." })), "Again.");
});

test("autoMode makes a chat at work ask, and an archived one too", async () => {
	const archived = await m.ok(...NEW);

	await m.ok("archive", archived);
	await chat.begin(
		{ write: "unasked" },
		{ say: "Wrote." },
		{ until: "go" },
		{ write: "asked" },
	);
	await untilSaid(m, chat.id, "Wrote.");

	deploy({ autoMode: false });
	await until(async () => (await modeOf(chat.id)) === "ask");
	fs.writeFileSync(`${chat.path}/go`, "");
	assert.ok(said(await chat.rest(), "note").includes(FILE));
	assert.equal((await chat.card()).kind, "permission");
	await chat.answer("deny");
	assert.deepEqual(
		["unasked", "asked"].map((f) => fs.existsSync(`${chat.path}/${f}`)),
		[true, false],
	);

	await m.ok("restore", archived);
	assert.equal(await modeOf(archived), "ask");
});

test("nothing chooses auto: not new, mode, a plan's answer or a handoff", async () => {
	const piece = { title: "Piece", text: "Do it.", to: "new" };

	await chat.mode("auto");
	await chat.send({
		mcp: "handoff",
		input: { plan: "Plan.", pieces: [piece] },
	});
	deploy({ autoMode: false });
	await chat.answer("approve");
	const made = (await m.json("ls")).find(({ title }) => title === "Piece");
	assert.equal(made.mode, "ask");

	assert.equal(await modeOf(await m.ok(...NEW)), "ask");
	await assertRefused(m, [...NEW, "--mode", "auto"], /auto mode/);
	await assertRefused(m, ["mode", chat.id, "auto"], /auto mode/);

	await chat.mode("plan");
	await chat.send({ say: "1. Work." });
	const { id, options } = await chat.card();
	assert.deepEqual(options, ["ask", "revise"]);
	await assertRefused(m, ["answer", id, "auto"], /auto mode/);
	await chat.answer("ask");
	assert.equal(await modeOf(chat.id), "ask");
});

test("a policy that came while the daemon was stopped holds too", async () => {
	const other = await machine(null, { root: true });
	const { id, mode } = await other.worktree(await other.repo());

	await other.ok("stop");
	deploy({ autoMode: false });
	const shown = await other.json("show", id).finally(() => other.close());
	assert.deepEqual([mode, shown.mode], ["auto", "ask"]);
});

test("unsandboxed stops a server, marks the card and holds afterLand back", async () => {
	const settings = {
		run: { db: { cmd: "sleep 4321", sandbox: false } },
		afterLand: ["touch inside", { cmd: "touch outside", sandbox: false }],
		allow: { hosts: [at(OTHER)] },
	};
	const project = await m.repo({
		files: { "toyon.json": JSON.stringify(settings) },
	});
	const land = async (id, file) => {
		await m.sh(id, `touch ${file}`);
		return (await m.json("land", id)).warnings.join();
	};

	deploy({ unsandboxed: false, allowedHosts: [] });
	await m.ok("open", "--no-browser", project);
	const { text } = (await m.json("cards")).find(
		({ kind }) => kind === "settings",
	);
	for (const what of ["sleep 4321", "touch outside", at(OTHER)])
		assert.match(text, new RegExp(`${what} stays .*${FILE}`));

	const { id } = await m.worktree(project, "--agent", "scripted");
	await m.api("POST", `/worktrees/${id}/open`);
	assert.ok((await serverIn(m, id, "db", "failed")).error.includes(FILE));
	assert.equal(running("4321"), 0);
	assert.ok((await land(id, "a")).includes(FILE));
	assert.ok(fs.existsSync(`${project}/inside`));
	assert.ok(!fs.existsSync(`${project}/outside`));

	deploy({});
	await until(() => running("4321") > 0);
	assert.equal(await land(id, "b"), "");
	assert.ok(fs.existsSync(`${project}/outside`));

	deploy({ unsandboxed: false });
	await until(() => running("4321") === 0);
	assert.ok((await serverIn(m, id, "db", "failed")).error.includes(FILE));
});

const CLOSED = [[], [], false, false, false, false, false, "off", false, false];

test("one wrong value turns every key off", async () => {
	for (const policy of [
		...[{ updates: "no" }, { autoMode: 0 }, { deploy: null }],
		...[{ remote: true }, { remote: "vpn" }, { allowedHosts: "a.test" }],
		{ allowedHosts: ["https://a.test"] },
	]) {
		deploy(policy);
		const rows = await inForce();

		assert.deepEqual(
			rows.map(({ value }) => value),
			CLOSED,
		);
		assert.ok(rows[0].problem.includes(`${FILE}: "${Object.keys(policy)}"`));
	}
	assert.equal(await hear(m, chat.id, at(LISTED)), "ECONNREFUSED");
	assert.equal((await checks(m, "policy"))[0].ok, false);
});

test("so does a toyon-policyd that is silent, until it speaks", async () => {
	const policyd = await child(parent, "toyon-policyd");

	process.kill(policyd, "SIGSTOP");
	const rows = await inForce().finally(() => process.kill(policyd, "SIGKILL"));
	assert.deepEqual(
		rows.map(({ value }) => value),
		CLOSED,
	);
	assert.match(rows[0].problem, /toyon-policyd does not answer/);
	assert.equal(await hear(m, chat.id, at(LISTED)), "hello");
});
