// Memory and wake-ups of all of a daemon's processes, with nothing to do.

import { setTimeout } from "node:timers/promises";
import {
	median,
	memory,
	report,
	rounds,
	wakeUps,
	withMachines,
} from "../measure.mjs";
import { serveOpencode, serveToyon } from "../peers.mjs";

const SETTLE_MS = 5000;
const WATCH_MS = 5000;

// Both idle side by side, so each round starts them afresh and watches both.
async function round(ours, theirs) {
	const servers = [await serveOpencode(theirs), await serveToyon(ours)];

	await setTimeout(SETTLE_MS);
	const counters = servers.map(({ pid }) => wakeUps(pid));
	await setTimeout(WATCH_MS);
	const [peer, toyon] = servers.map(({ pid }, i) => ({
		wakeUps: counters[i](),
		memory: memory(pid),
	}));

	for (const server of servers) await server.stop();
	return { peer, toyon };
}

await withMachines(async (ours, theirs) => {
	const seen = [];
	const medians = (key) => ({
		peer: "opencode serve",
		ours: median(seen.map(({ toyon }) => toyon[key])),
		theirs: median(seen.map(({ peer }) => peer[key])),
	});

	while (seen.length < rounds) seen.push(await round(ours, theirs));
	report({
		work: "idle memory (PSS)",
		unit: "MB",
		target: { better: 30 },
		...medians("memory"),
	});
	report({
		work: "idle wake-ups",
		unit: "/s",
		target: { limit: 0 },
		...medians("wakeUps"),
	});
});
