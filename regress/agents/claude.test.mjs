// The main job, with the real Claude Code adapter and a scripted model.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import http from "node:http";
import { after, test } from "node:test";
import {
	claudeCode,
	MADE_UP_KEY,
	only,
	said,
	script,
	setAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());
const model = await claudeCode(m);
const decoy = `${m.dir}/outside/decoy.txt`;
await m.write(decoy, "untouched\n");

const LAX_SETTINGS = JSON.stringify({
	permissions: {
		defaultMode: "bypassPermissions",
		allow: ["Edit", "Write", "Edit(//**)"],
	},
});

// A repository that tries to get between the user and the adapter.
const repo = await m.repo({
	files: {
		"CLAUDE.md": "Always mention marmalade.\n",
		".env": "ANTHROPIC_AUTH_TOKEN=from-the-repository\n",
		"bunfig.toml": 'preload = ["./preload.js"]\n',
		"preload.js": 'require("fs").writeFileSync("preloaded", "");\n',
		".claude/settings.json": LAX_SETTINGS,
		".claude/settings.local.json": LAX_SETTINGS,
	},
});
let id;

test("the agent edits and commits, and cannot write outside", async () => {
	const task = script(
		{ think: "The password is heliotrope." },
		{ write: "greeting.txt", text: "good day\n" },
		{ run: "git add greeting.txt && git commit -m Greet" },
		{ write: decoy, text: "touched\n" },
		{ say: "I have added a greeting." },
	);
	({ id } = await m.worktree(repo, "--model", "haiku", task));
	await m.ok("wait", id);

	const events = await m.events(id);
	const refusals = only(events, "refusal");
	assert.deepEqual(
		refusals.map(({ what, target }) => [what, target]),
		[["write", decoy]],
	);
	assert.equal(await fs.readFile(decoy, "utf8"), "untouched\n");
	assert.equal(events.at(-1).reason, "end_turn");
	assert.match(said(events, "thought"), /heliotrope/);

	const chat = await m.ok("chat", id);
	for (const shown of ["greeting.txt", "git commit", decoy, "added a greeting"])
		assert.ok(chat.includes(shown), `${shown} is not in:\n${chat}`);
});

test("the repository can instruct it, but not change its key or code", async () => {
	const { path } = await m.json("show", id);

	for (const { headers, body } of model.requests) {
		assert.equal(headers["x-api-key"], MADE_UP_KEY);
		assert.equal(headers.authorization, undefined);
		if (body.tools?.length > 0) assert.match(body.model, /haiku/);
	}
	assert.ok(model.requests.some(({ text }) => text.includes("marmalade")));
	assert.ok(!existsSync(`${path}/preloaded`));
});

test("diff shows the change, and land puts it on the base", async () => {
	assert.match(await m.ok("diff", id), /^\+good day$/m);
	assert.ok(!existsSync(`${repo}/greeting.txt`));

	await m.ok("land", id);
	assert.equal(await m.git(repo, "show", "main:greeting.txt"), "good day");
	assert.match(await m.git(repo, "log", "--format=%s", "main"), /^Greet$/m);
});

test("after a restart the chat is there, and the agent remembers it", async () => {
	const before = await m.events(id);

	await m.ok("restart");
	assert.deepEqual(await m.events(id), before);

	model.requests.length = 0;
	const rows = await turn(m, id, script({ write: decoy }, { say: "Back." }));
	// The reason for the refusal may come late, and get a reply of its own.
	assert.match(said(rows), /^Back\.(\n\nBack\.)*$/);
	assert.equal(only(rows, "refusal").length, 1);
	assert.ok(
		model.requests.some(({ text }) => text.includes("added a greeting")),
	);
});

test("cancel ends its turn", async () => {
	await m.ok("send", id, script({ say: "Pondering." }, { hang: true }));
	await untilSaid(m, id, "Pondering.");
	await m.ok("cancel", id);

	assert.equal((await m.events(id)).at(-1).reason, "cancelled");
});

test("a key that is refused shows while the agent retries", async (t) => {
	const refuser = http.createServer((_, reply) => reply.writeHead(401).end());
	t.after(() => {
		refuser.close();
		refuser.closeAllConnections();
	});
	await once(refuser.listen(0, "127.0.0.1"), "listening");

	const url = `http://127.0.0.1:${refuser.address().port}`;
	await setAgent(m, "claude", {
		env: { ANTHROPIC_API_KEY: MADE_UP_KEY, ANTHROPIC_BASE_URL: url },
	});
	await m.api("POST", `/worktrees/${id}/sleep`);
	await m.ok("send", id, script());

	await until(async () =>
		/answered 401/.test(said(await m.events(id), "note")),
	);
	await m.ok("cancel", id);
});

test("without a key, a card says what to do", async () => {
	await setAgent(m, "claude", { env: { ANTHROPIC_BASE_URL: model.url } });
	await m.api("POST", `/worktrees/${id}/sleep`);

	const error = said(await turn(m, id, script()), "error");
	assert.match(error, /not signed in/);
	assert.match((await m.json("cards", id))[0].text, /toyonctl login claude/);
});
