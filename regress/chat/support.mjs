// What the tests of modes and cards share.

import assert from "node:assert/strict";
import { script } from "../lib/agents.mjs";

// One worktree's chat.  Each step waits until the chat rests or asks, and
// returns the events since the last.
export async function chatIn(m, repo, ...args) {
	const { id, path } = await m.worktree(repo, ...args);
	let seen = 0;

	const rest = async () => {
		await m.ctl(["wait", id]);
		const events = (await m.events(id)).slice(seen);
		seen += events.length;
		return events;
	};
	const cards = () => m.json("cards", id);
	const card = async () => {
		const open = await cards();
		assert.equal(open.length, 1, JSON.stringify(open));
		return open[0];
	};

	return {
		...{ id, path, rest, cards, card },
		show: () => m.json("show", id),
		mode: (mode) => m.ok("mode", id, mode),
		begin: (...steps) => m.ok("send", id, script(...steps)),
		async send(...steps) {
			await this.begin(...steps);
			return rest();
		},
		async answer(...words) {
			await m.ok("answer", (await card()).id, ...words);
			return rest();
		},
	};
}
