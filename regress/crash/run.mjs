// usage: run.mjs crash [ROUNDS [SEED]]
//        run.mjs soak [MINUTES]
// Runs one of the two long tests, in namespaces of its own.

import { isolatedAloud } from "../lib/isolate.mjs";
import { root } from "../lib/paths.mjs";
import { describe } from "./rounds.mjs";

// Rounds are played side by side, on so many machines.
const LANES = 4;

async function play(name, ...args) {
	const script = `${root}/regress/crash/${name}.mjs`;
	const { code, stdout } = await isolatedAloud([
		process.execPath,
		script,
		...args,
	]);

	if (code !== 0) process.exitCode = 1;
	return stdout.trim();
}

async function crash(rounds, seed) {
	const started = Date.now();
	const edge = (lane) => Math.ceil((lane * rounds) / LANES);

	console.log(`SEED=${seed}`);
	const tallies = await Promise.all(
		Array.from({ length: LANES }, (_, lane) =>
			play("lane", seed, edge(lane) + 1, edge(lane + 1)),
		),
	);
	const seconds = Math.round((Date.now() - started) / 1000);

	if (process.exitCode) return;
	console.log(describe(...tallies.map((tally) => JSON.parse(tally))));
	console.log(`Nothing was lost or left in ${rounds} rounds and ${seconds} s.`);
}

const [name, size, seed] = process.argv.slice(2);

if (name === "soak") console.log(await play("soak", size || 30));
else await crash(Number(size || 500), seed || Date.now() % 100_000);
