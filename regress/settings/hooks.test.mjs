// A repository's hooks, in the real Claude Code: only approved ones load.

import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode, said, script, turn } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { shared } from "./support.mjs";

const m = await shared();
const hooks = (word) => {
	const hook = { type: "command", command: `echo ${word} >>/tmp/hooks` };

	return JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [hook] }] } });
};

await claudeCode(m);
const repo = await m.project({ ".claude/settings.json": hooks("first") });
const w = await m.fresh(repo);

// What the hooks wrote during one turn.
async function heard() {
	assert.match(said(await turn(m, w.id, script({ say: "Hi" }))), /Hi/);
	return (await m.sh(w.id, "cat /tmp/hooks; rm -f /tmp/hooks")).stdout;
}

async function takeIn(word) {
	await m.write(`${repo}/.claude/settings.json`, hooks(word));
	await m.git(repo, "commit", "-qam", "Change the hook");
	await m.ok("sync", w.id);
}

test("after decline the agent works, with no hook", async () => {
	await m.ok("answer", (await m.card(repo)).id, "decline");
	assert.equal(await heard(), "");
});

test("an approved hook runs", async () => {
	await m.ok("open", "--yes", repo);
	await until(async () => (await heard()).includes("first"));
});

test("a hook that arrives from the base does not run, and raises a card", async () => {
	await takeIn("second");
	await until(async () => (await heard()) === "");
	assert.match((await m.sh(w.id, "cat .claude/*.json")).stdout, /second/);
	assert.match(said(await m.events(w.id), "note"), /hooks.* are off/);
	assert.match((await m.card(repo)).text, /^\+ .*echo second/m);
});

test("nor does one that arrives while a trusted agent is asleep", async () => {
	await m.ok("open", "--yes", repo);
	await until(async () => (await heard()).includes("second"));
	await m.ok("sleep", w.id);
	await takeIn("third");
	assert.equal(await heard(), "");
});
