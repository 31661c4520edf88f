// usage: lane.mjs SEED FIRST LAST
// Plays those rounds on a machine of its own, and prints their tally as JSON.

import { machine } from "../lib/machine.mjs";
import { playRounds } from "./rounds.mjs";

const seed = process.argv[2];
const [first, last] = process.argv.slice(3).map(Number);
const m = await machine();

function progress(round) {
	if (round % 25 === 0) console.error(`round ${round}`);
}

try {
	console.log(
		JSON.stringify(await playRounds(m, { seed, first, last, progress })),
	);

	// The log is shown only for a failure.
	await m.ok("stop");
	await m.write(`${m.toyonHome}/daemon.log`, "");
} finally {
	await m.close();
}
