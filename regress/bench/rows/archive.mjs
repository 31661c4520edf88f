// From the command to a tab's first event, with a large archive and with none.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { script, scriptedAgent, turn } from "../../lib/agents.mjs";
import { connect } from "../../lib/socket.mjs";
import { alternate, report, rounds, withMachines } from "../measure.mjs";

const ARCHIVED = 1000;

// One is made in earnest.  The others are its records and its chat, renamed.
async function fillArchive(m) {
	await scriptedAgent(m);
	const { id, transcript } = await m.worktree(
		await m.repo(),
		...["--agent", "scripted"],
	);

	await turn(m, id, script(...Array(100).fill({ say: "Some words. " })));
	await m.ok("archive", id);
	await m.ok("stop");
	for (const file of [
		transcript,
		`${m.toyonHome}/state/worktrees/${id}.json`,
		`${m.toyonHome}/state/archived/${id}.json`,
	]) {
		const text = await fs.readFile(file, "utf8");

		for (let i = 1; i < ARCHIVED; i++) {
			const renamed = (s) => s.replaceAll(id, String(i).padStart(8, "0"));
			const older = text.replace(/(?<="created": ?)\d+/, (ms) => ms - i);

			await fs.writeFile(renamed(file), renamed(older));
		}
	}
	assert.equal((await m.json("ls", "--all")).length, ARCHIVED);
}

async function startTime(m) {
	await m.ok("stop");
	const start = performance.now();

	await m.ok("start");
	const socket = await connect(null, m);
	await socket.open("/events").line(({ type }) => type === "cards");
	socket.close();
	return performance.now() - start;
}

await withMachines(async (full, empty) => {
	await fillArchive(full);
	await empty.ok("open", "--no-browser", await empty.repo());

	report({
		work: `start, ${ARCHIVED} archived chats`,
		unit: "ms",
		peer: "with none",
		target: { within: 2 },
		...(await alternate(
			{ ours: () => startTime(full), theirs: () => startTime(empty) },
			rounds * 5,
		)),
	});
});
