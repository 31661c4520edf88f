// Agents from agents.json: starting them, resuming them, and what goes wrong.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import {
	only,
	said,
	script,
	scriptedAgent,
	setAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, root, until } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());
const repo = await m.repo();
const start = async (agent, ...args) =>
	(await m.worktree(repo, "--agent", agent, ...args)).id;
const sleep = (id) => m.api("POST", `/worktrees/${id}/sleep`);

await scriptedAgent(m);
await setAgent(m, "mute", {
	command: "sh",
	args: ["-c", "touch started; exec sleep 600"],
});

// Its deadline passes while the other tests run.
const mute = await m.worktree(repo, "--agent", "mute", "anyone there?");
await until(() => existsSync(`${mute.path}/started`));

test("an agent is listed as soon as it is in the file", async () => {
	await scriptedAgent(m, { id: "fresh", name: "Fresh" });

	assert.deepEqual(
		(await m.json("agents")).find(({ id }) => id === "fresh"),
		{ id: "fresh", name: "Fresh", installed: true, signedIn: true },
	);
});

test("a fault in agents.json is named", async (t) => {
	const file = `${m.toyonHome}/agents.json`;
	const good = await fs.readFile(file);
	t.after(() => fs.writeFile(file, good));

	for (const [text, complaint] of [
		['{\n"scripted": oops}', /agents\.json:2/],
		['{"scripted": {"comand": "x"}}', /unknown key "comand"/],
	]) {
		await fs.writeFile(file, text);
		const args = ["new", "--project", repo, "--agent", "scripted"];
		const { code, stderr } = await m.ctl(args);

		assert.equal(code, 1);
		assert.match(stderr, complaint);
	}
});

test("a command that is not there fails the turn, by name", async () => {
	await setAgent(m, "absent", { command: "no-such-agent" });
	const id = await start("absent");

	assert.match(said(await turn(m, id, "hello"), "error"), /no-such-agent/);
	assert.equal((await m.ctl(["wait", id])).code, 1);
});

test("an agent that stops listening or talking is ended", async () => {
	for (const [misdeed, complaint] of [
		[
			`yes '{"id":"${"1".repeat(1000)}","method":"m"}'`,
			/does not read its input/,
		],
		[
			"echo last words >&2; exec sleep 600 >&-",
			/closed its output\nlast words/,
		],
	]) {
		await setAgent(m, "rude", { command: "sh", args: ["-c", misdeed] });
		const rows = await turn(m, await start("rude"), "hello");

		assert.match(said(rows, "error"), complaint);
	}
});

test("a message can be cancelled while its agent starts", async () => {
	const id = await start("mute", "hello");

	await m.ok("cancel", id);
	await m.ok("wait", id);
	assert.equal(only(await m.events(id), "turn_end")[0].reason, "cancelled");
});

test("a missing key says where it goes, and needs no restart", async () => {
	const keyed = { id: "keyed", flags: ["--needs-key"] };
	await scriptedAgent(m, keyed);
	const id = await start("keyed");

	const error = said(await turn(m, id, "hello"), "error");
	assert.match(error, /not signed in/);
	assert.match((await m.json("cards", id))[0].text, /keyed.*agents\.json/);

	await scriptedAgent(m, { ...keyed, env: { SCRIPTED_KEY: "made-up" } });
	assert.equal(said(await turn(m, id, "hello")), "Heard: hello");
	assert.deepEqual(await m.json("cards", id), []);
});

test("retry sends every message that failed for want of a key", async () => {
	const keyed = { id: "late", flags: ["--needs-key"] };
	await scriptedAgent(m, keyed);
	const id = await start("late");

	// One waits behind the other, as the agent is held at its start.
	await scriptedAgent(m, {
		id: "late",
		command: "/bin/sh",
		args: [
			"-c",
			'until test -e go; do sleep 0.05; done; exec "$@" --needs-key',
			...["sh", process.execPath, `${root}/regress/fixtures/agent.mjs`],
		],
	});
	await m.ok("send", id, "one");
	await m.ok("send", id, "two");
	await m.sh(id, "touch go");
	await until(async () => (await m.json("cards", id)).length === 2, "2 cards");

	await scriptedAgent(m, { ...keyed, env: { SCRIPTED_KEY: "made-up" } });
	await m.ok("answer", (await m.json("cards", id))[0].id, "retry");
	await untilSaid(m, id, "Heard: oneHeard: two");
	assert.deepEqual(await m.json("cards", id), []);
});

test("the model is chosen at each start, or the turn fails", async () => {
	const id = await start("scripted", "--model", "fancy");
	const ask = script({ model: true });

	assert.equal(said(await turn(m, id, ask)), "fancy\n");
	await sleep(id);
	assert.equal(said(await turn(m, id, ask)), "fancy\n");

	const wrong = await start("scripted", "--model", "fanci");
	const error = said(await turn(m, wrong, ask), "error");
	assert.match(error, /fanci.*offers plain, fancy/);
});

test("a session is loaded if need be, and else begun afresh", async () => {
	await scriptedAgent(m, { id: "old", flags: ["--no-resume"] });
	const id = await start("old");
	const recall = script({ recall: true });

	await turn(m, id, "first");
	await sleep(id);
	const loaded = await turn(m, id, recall);
	assert.equal(said(loaded), "2 messages\n");
	assert.deepEqual(only(loaded, "note"), []);

	await m.sh(id, `rm ${m.toyonHome}/worktrees/${id}/agent/*.session`, {
		agent: true,
	});
	await sleep(id);
	const lost = await turn(m, id, recall);
	assert.equal(said(lost), "1 messages\n");
	assert.match(said(lost, "note"), /afresh.*not found/);

	await scriptedAgent(m, { id: "old", flags: ["--no-resume", "--no-load"] });
	await sleep(id);
	assert.match(said(await turn(m, id, recall), "note"), /cannot resume/);
});

test("an agent that never answers is given up on", async () => {
	const { code, stderr } = await m.ctl(["wait", mute.id]);

	assert.equal(code, 1);
	assert.match(stderr, /did not answer initialize/);
});
