// Uses Toyon in every way that stores something, and freezes the home as the
// next file in fixtures/homes.  Run it when a stored format changes:
//
//	make tests && node regress/store/freeze.mjs
//
// Those that are there are never made again: each version must open them all.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import {
	script,
	scriptedAgent,
	setAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { isolated } from "../lib/isolate.mjs";
import { machine, root, succeeded, until } from "../lib/machine.mjs";
import { registryFor, startNamed } from "../policy/support.mjs";
import { answers, freeze } from "./frozen.mjs";
import { sh } from "./support.mjs";

const HOMES = `${root}/regress/fixtures/homes`;
const TYPES = `user steered context turn_start agent thought tool check todo
	usage mode card answer refusal note error turn_end`.split(/\s+/);
const KINDS = "handoff permission plan question settings signin";

// What a start makes again, or is this machine's.
const PASSING =
	/^\.(npmrc|gitconfig)|\.sample$|^\.toyon\/(daemon\.|control|caches|agents$)|\/tmp\//;

if (process.env.REGRESS_ISOLATED === undefined) {
	const { code, stdout, stderr } = await isolated(process.argv, 240);

	console.log(stdout, stderr);
	process.exit(code ?? 1);
}

const m = await machine(null, { env: { TOYON_UPDATES: null } });
const settings = (more) =>
	JSON.stringify({ check: "test -e README.md", ...more });
let shop;

async function make(title, ...args) {
	const agent = ["--agent", "scripted", "--title", title];

	return (await m.worktree(shop, ...agent, ...args)).id;
}

async function makeProjects() {
	const more = { setup: ["true"], allow: { hosts: ["approved.example"] } };
	const files = {
		".gitattributes": "regretted text\n",
		"README.md": "hello\n",
		"toyon.json": settings(more),
	};
	const closed = await m.repo({ name: "closed" });

	shop = await m.repo({ name: "shop", files });
	await m.ok("open", "--yes", "--no-browser", shop);
	await m.ok("allow", "--project", shop, "host", "project.example");
	await m.ok("open", "--no-browser", await m.repo({ name: "blog", files }));
	await m.ok("allow", "--project", closed, "host", "closed.example");
	await m.ok("close", closed);
}

async function makeBusyChat() {
	const id = await make("work");
	const entries = [{ content: "Look", status: "pending", priority: "low" }];
	const note = await m.write("note.txt", "attached\n");

	await m.ok("allow", "--worktree", id, "env", "SOME_NAME");
	await m.ok("send", "--attach", note, id, "Read this.");
	await m.ok("wait", id);
	await turn(
		m,
		id,
		script(
			{ think: "Hm." },
			{ update: { sessionUpdate: "plan", entries } },
			{ update: { sessionUpdate: "usage_update", used: 1, size: 9 } },
			{ run: "echo one >one && git add one && git commit -qm One" },
			{ run: "git push" },
			{ write: "draft", text: "draft\n" },
		),
	);
	await turn(
		m,
		id,
		script({ write: "regretted", text: "written\r\n" }, { fail: "overloaded" }),
	);
	await m.ok("rewind", id, "3");
	await m.ok("send", id, script({ say: "Listening." }, { steered: true }));
	await untilSaid(m, id, "Listening.");
	await m.ok("send", "--steer", id, "Mind the gap.");
	await m.ok("wait", id);

	await m.ok("mode", id, "ask");
	await turn(m, id, script({ run: "true" }));
	await m.ok("answer", (await m.json("cards", id))[0].id, "allow");
	await m.ok("wait", id);
	await sh(m, id, "echo stashed >one && git stash -q");
	await m.ok("diff", id);
	await m.ok("comment", id, "draft:1", "Why this?");
}

async function makeArchive() {
	const id = await make("archived");

	await turn(m, id, script({ write: "shelved", text: "shelved\n" }));
	await sh(m, id, "echo staged >README.md && git add README.md");
	await m.ok("archive", id);
}

async function makeCards() {
	const id = await make("asking", "--mode", "ask");
	const pieces = [{ title: "Piece", text: "Do it.", to: "new" }];
	const form = { message: "Sure?", form: { sure: { type: "boolean" } } };

	await turn(m, id, script({ mcp: "handoff", input: { plan: "Go.", pieces } }));
	await m.ok("send", id, script({ together: [{ run: "true" }, form] }));
	await until(async () => (await m.json("cards", id)).length === 3);
	await turn(m, await make("planning", "--mode", "plan"), "Plan it.");

	await scriptedAgent(m, { id: "keyed", flags: ["--needs-key"] });
	const keyed = await m.worktree(shop, "--agent", "keyed", "--title", "keyed");
	await turn(m, keyed.id, "Hello.");
}

async function makeMachineState() {
	const key = { input: "made-up-for-a-fixture" };

	succeeded(await m.ctl(["login", "codex", "--key"], key), "login");
	await m.ok("remote", "toyon.example.com");
	await until(async () => (await m.api("GET", "/update")).body.latest);
}

// A pack cannot be reviewed.
async function unpack() {
	const found = await m.run(["find", m.home, "-name", "*.pack"]);

	for (const pack of found.stdout.match(/.+/g) ?? []) {
		const input = fs.readFileSync(pack);
		const git = ["git", "--git-dir", path.resolve(pack, "../../..")];

		for (const ending of [".pack", ".idx", ".rev"])
			fs.rmSync(pack.replace(/\.pack$/, ending), { force: true });
		succeeded(await m.run([...git, "unpack-objects"], { input }), "unpack");
	}
}

function isWanted(name) {
	const isSpare =
		/^\.toyon\/worktrees\/[^/]+$/.test(name) &&
		!fs.existsSync(`${m.home}/${name}/project`);

	return !PASSING.test(name) && !isSpare;
}

test("a home is frozen", async (t) => {
	t.after(() => m.close());
	await scriptedAgent(m, { flags: ["--steers"] });
	await registryFor(m, "99.0.0");
	await startNamed(m);
	await makeProjects();
	await makeBusyChat();
	await makeArchive();
	await makeCards();
	await makeMachineState();

	// The restart cuts off the turn that waits, which is then at rest.
	await m.ok("stop");
	await startNamed(m);
	for (const { id } of await m.json("ls")) await m.ctl(["wait", id]);
	const said = await answers(m);
	const seen = Object.values(said.worktrees).flatMap((w) =>
		w.events.split(" "),
	);
	assert.deepEqual(new Set(seen), new Set(TYPES));
	assert.deepEqual(said.cards.map((c) => c.kind).sort(), KINDS.split(" "));
	await m.ok("stop");

	await unpack();
	await m.write("answers.json", `${JSON.stringify(said, null, 1)}\n`);
	await m.write(`${m.toyonHome}/token`, "0123456789abcdef".repeat(4));
	fs.rmSync(`${m.toyonHome}/agents.json`);
	await setAgent(m, "mine", { name: "Mine", command: "cat" });

	const frozen = freeze(m.home, isWanted);
	for (const own of [os.tmpdir(), root, process.execPath, `@${os.hostname()}`])
		assert.ok(!frozen.includes(own), `it has ${own}`);
	fs.writeFileSync(`${HOMES}/${fs.readdirSync(HOMES).length + 1}.txt`, frozen);
});
