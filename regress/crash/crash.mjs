// So many rounds of kills, from the seed that is given or from a new one.

import { machine } from "../lib/machine.mjs";
import { playRounds } from "./rounds.mjs";

const count = Number(process.argv[2] || 500);
const seed = process.argv[3] || String(Date.now() % 100_000);
const started = Date.now();
const m = await machine();

function progress(round) {
	const seconds = Math.round((Date.now() - started) / 1000);

	if (round % 25 === 0) console.log(`${round} rounds in ${seconds} s`);
}

console.log(`SEED=${seed}`);
try {
	console.log(await playRounds(m, count, seed, progress));
	console.log(`Nothing was lost or left behind in ${count} rounds.`);
} finally {
	await m.close();
}
