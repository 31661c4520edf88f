// Each command, operation and view, on a small case and on large ones.  CASES
// names some of the cases, and WORKS is a pattern for the works' names.
//
// A work is { name, times, run } and perhaps: before and after, which are not
// timed; git, a line for the shell in the twin, with gitBefore and gitAfter;
// once, if it cannot be repeated; and needed, if the others depend on it.

import fs from "node:fs/promises";
import os from "node:os";
import { run, succeeded } from "../../lib/machine.mjs";
import { CASES, prepare } from "../each/cases.mjs";
import { CHANGING, READING, TURN } from "../each/commands.mjs";
import { meter, settle } from "../each/meter.mjs";
import { OPERATIONS } from "../each/operations.mjs";
import { show } from "../each/results.mjs";
import { account } from "../each/tables.mjs";
import { VIEWS } from "../each/views.mjs";
import { median, rounds, timed, withMachines } from "../measure.mjs";

const WORKS = [...TURN, ...READING, ...OPERATIONS, ...VIEWS, ...CHANGING];
const ROUNDS_MAX = 3;
const REPEATED_BELOW_MS = 250;
const DISK = os.tmpdir();
const MEMORY = `${DISK}/memory`;

async function repeated(work, take) {
	const figures = [await meter(take)];
	const wanted =
		work.once || figures[0].ms > REPEATED_BELOW_MS
			? 1
			: Math.min(rounds, ROUNDS_MAX);

	while (figures.length < wanted) figures.push(await meter(take));
	return Object.fromEntries(
		Object.keys(figures[0]).map((key) => [
			key,
			median(figures.map((figure) => figure[key])),
		]),
	);
}

async function measureGit(s, work) {
	await work.gitBefore?.(s);
	const figure = await repeated(work, () =>
		timed(s.m, ["sh", "-ec", work.git], { cwd: s.twin }),
	);

	await work.gitAfter?.(s);
	return figure;
}

async function measure(s, work) {
	await work.before?.(s);
	await settle();
	const ours = await repeated(work, () => work.run(s));

	await work.after?.(s);
	await settle();
	return { ours, git: work.git && (await measureGit(s, work)) };
}

async function column(name, works) {
	const all = [];

	process.env.TMPDIR = CASES[name].inMemory ? MEMORY : DISK;
	await withMachines(async (m) => {
		const s = await prepare(m, name);

		try {
			for (const work of works) {
				if (!VIEWS.includes(work)) await s.leaveDesk();
				console.error(`${name}: ${work.name}`);
				all.push({ work: work.name, case: name, ...(await measure(s, work)) });
			}
		} finally {
			await s.leaveDesk();
		}
	});
	return all;
}

const { excuses, missing } = account(WORKS);
const names = process.env.CASES?.match(/\S+/g) ?? Object.keys(CASES);
const wanted = new RegExp(process.env.WORKS ?? "");
const works = WORKS.filter((work) => work.needed || wanted.test(work.name));
const results = [];

for (const name of names)
	if (!(name in CASES))
		throw new Error(`no case "${name}"; try ${Object.keys(CASES).join(", ")}`);
await fs.mkdir(MEMORY);
succeeded(await run(["mount", "-t", "tmpfs", "memory", MEMORY]), "mount");
for (const name of names) results.push(...(await column(name, works)));

show(results, excuses);
if (missing.length > 0)
	throw new Error(`nothing in regress/bench/each times ${missing.join(", ")}`);
