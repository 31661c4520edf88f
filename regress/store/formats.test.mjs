// Every version opens the homes that earlier ones left, and goes on using them.
// freeze.mjs made each.  A home that fails needs a migration, not a new fixture.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { said, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, root } from "../lib/machine.mjs";
import { registryFor, startNamed } from "../policy/support.mjs";
import { answers, thaw } from "./frozen.mjs";
import { faults, read, sh } from "./support.mjs";

const HOMES = `${root}/regress/fixtures/homes`;

// Without the keys that the old value lacks.
function asOf(old, now) {
	if (Array.isArray(now)) return now.map((item, i) => asOf(old?.[i], item));
	if (!old || !now || typeof now !== "object") return now;
	return Object.fromEntries(
		Object.keys(old).map((key) => [key, asOf(old[key], now[key])]),
	);
}

async function answerCards(m, cards) {
	const options = {
		handoff: "approve",
		permission: "deny",
		plan: "auto",
		question: "yes",
		settings: "approve",
	};

	for (const { id, kind, options: offered } of cards)
		await m.ok("answer", id, options[kind] ?? offered[0]);
	for (const { id } of await m.json("ls")) await m.ok("wait", id);
	assert.deepEqual(await m.json("cards"), []);
	assert.ok((await m.json("ls")).some(({ title }) => title === "Piece"));
}

async function goOnWorking(m, { id, path, project }) {
	const [{ attachments }] = (await m.events(id)).filter((e) => e.attachments);

	assert.equal(await read(attachments[0].path), "attached\n");
	assert.equal(await sh(m, id, "git status --short"), "?? draft");
	assert.match(await sh(m, id, "git stash show -p"), /\+stashed/);
	assert.match(said(await turn(m, id, "Still there?")), /Still there/);
	assert.doesNotMatch(said(await m.events(id), "note"), /new conversation/);

	await m.ok("rewind", id, "undo");
	assert.equal(await read(`${path}/regretted`), "written\r\n");
	await m.ok("land", id, "-m", "Work");
	assert.equal(await read(`${project}/draft`), "draft\n");
}

for (const name of fs.readdirSync(HOMES))
	test(`home ${name} opens whole, and work goes on`, async (t) => {
		const m = await machine(t, { env: { TOYON_UPDATES: null } });

		thaw(await read(`${HOMES}/${name}`), m.home);
		await scriptedAgent(m);
		await scriptedAgent(m, { id: "keyed" });
		(await registryFor(m, "1.0.0")).down = true;
		await startNamed(m);

		const old = JSON.parse(await read(`${m.home}/answers.json`));
		const { work, archived } = old.worktrees;
		assert.deepEqual(asOf(old, await answers(m)), old);
		assert.equal(await faults(m), "");

		await answerCards(m, old.cards);
		await goOnWorking(m, work);
		await m.ok("restore", archived.id);
		assert.equal(
			await sh(m, archived.id, "git status --short && cat shelved"),
			"M  README.md\n?? shelved\nshelved",
		);
		await m.ok(
			"revoke",
			"--project",
			`${m.home}/closed`,
			"host",
			"closed.example",
		);
		await m.git(work.project, "fsck", "--strict");
	});
