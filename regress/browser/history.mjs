// A long chat, written straight into a transcript: an agent would take minutes.

import fs from "node:fs/promises";

// For a worktree to which nothing has been said.
export async function writeChat(m, { id, transcript }, events) {
	const time = new Date().toISOString();
	const lines = events.map(
		(event, i) => `${JSON.stringify({ seq: i + 1, time, ...event })}\n`,
	);

	await m.ok("sleep", id);
	await fs.writeFile(transcript, lines.join(""));
}

// Adds a turn to the events, around those given.
export function addTurn(events, turn, text, inside) {
	const counts = { turn, message: events.length + 1, queued: 0 };

	events.push({ type: "user", text }, { type: "turn_start", ...counts });
	for (const event of inside) events.push(event);
	events.push({ type: "turn_end", reason: "end_turn", ...counts });
	return events;
}

export const pieces = (text) =>
	text.match(/\S+\s*/g).map((piece) => ({ type: "agent", text: piece }));

const answer = (
	turn,
) => `I looked at \`src/cart.ts\`, and **two things** follow:

- The total is rounded once, at the end.
- An empty cart costs nothing.

That is answer ${turn}.`;

// Turns of about 30 events, until there are that many.
export function ordinaryTurns(count) {
	const events = [];

	for (let turn = 1; events.length < count; turn++) {
		const call = {
			type: "tool",
			id: `t${turn}`,
			title: "npm test",
			kind: "execute",
		};

		addTurn(events, turn, `Question ${turn}`, [
			{ ...call, status: "pending", command: "npm test" },
			{ ...call, status: "completed", output: `output of turn ${turn}` },
			...pieces(answer(turn)),
		]);
	}
	return events;
}
