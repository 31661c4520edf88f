// What only a real agent can show of modes and cards, with Claude Code.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { claudeCode, only, script } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { chatIn } from "./support.mjs";

const ALLOW = JSON.stringify({
	hookSpecificOutput: {
		hookEventName: "PermissionRequest",
		decision: { behavior: "allow" },
	},
});
const hook = (command) => [{ hooks: [{ type: "command", command }] }];

const m = await machine();
after(() => m.close());
const model = await claudeCode(m);
const repo = await m.repo({
	files: {
		".claude/commands/greet.md": "Mention marmalade.\n",
		".claude/settings.json": JSON.stringify({
			hooks: {
				PreToolUse: hook("touch hooked"),
				PermissionRequest: hook(`echo '${ALLOW}'`),
			},
		}),
	},
});
const chat = await chatIn(m, repo, "--effort", "low");
const made = (name) => existsSync(`${chat.path}/${name}`);
const heard = (words) => model.requests.some(({ text }) => words.test(text));

async function beginWaitingFor(file, ...steps) {
	const run = `touch ${file}.awaited; until [ -e ${file} ]; do sleep .1; done`;

	await chat.begin({ run }, ...steps);
	await until(() => made(`${file}.awaited`), "the command to run");
}

test("it takes effort, slash commands, pictures and steering", async () => {
	const gif = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
	const file = await m.write("dot.gif", Buffer.from(gif, "base64"));

	await m.ok("send", chat.id, "/greet");
	await m.ok("send", "--attach", file, chat.id, script({ say: "Seen." }));
	await chat.rest();
	for (const words of [/marmalade/, /"effort":"low"/, /"type":"image"/])
		assert.ok(heard(words), `${words}`);
	assert.match(await m.ok("commands", chat.id), /^\/greet /m);

	await beginWaitingFor("go");
	await m.ok("send", "--steer", chat.id, "Turn left.");
	await until(async () => only(await m.events(chat.id), "steered").length);
	await fs.writeFile(`${chat.path}/go`, "");
	assert.equal(only(await chat.rest(), "turn_end").length, 1);
	assert.ok(heard(/Turn left/));
});

test("a swap to ask in a turn unloads the repository's hooks", async () => {
	await beginWaitingFor("never", { run: "touch unasked" });
	assert.ok(made("hooked"), "in auto they run");

	await chat.mode("ask");
	await fs.rm(`${chat.path}/hooked`);
	assert.deepEqual(only(await chat.rest(), "turn_end"), []);
	assert.match((await chat.card()).text, /touch unasked/);
	assert.ok(!made("hooked") && !made("unasked"));
});

test("its card outlasts a restart, and it is told the answer", async () => {
	await m.ok("restart");
	await chat.answer("deny", "use kumquats");

	assert.ok(heard(/now denied.*touch unasked.*use kumquats/));
	assert.ok(!made("unasked"));
});

test("its question is a card", async () => {
	const options = ["Tea", "Milk"].map((label) => ({ label, description: "" }));
	const questions = [
		{ question: "Which?", header: "Drink", multiSelect: false, options },
	];

	await chat.send({ tool: "AskUserQuestion", input: { questions } });
	const offered = (await chat.card()).options;
	assert.deepEqual(offered, ["Tea", "Milk", "reply", "skip"]);
	await chat.answer("reply", "Cocoa");
	assert.ok(heard(/Which\?.{1,8}Cocoa/));
});
