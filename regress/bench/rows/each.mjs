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
import { account } from "../each/tables.mjs";
import { VIEWS } from "../each/views.mjs";
import { median, report, rounds, timed, withMachines } from "../measure.mjs";

const WORKS = [...TURN, ...READING, ...OPERATIONS, ...VIEWS, ...CHANGING];
const ROUNDS_MAX = 3;
const REPEATED_BELOW_MS = 250;
const NAME_WIDTH = 50;
const DISK = os.tmpdir();
const MEMORY = `${DISK}/memory`;

const TABLES = {
	ms: "Milliseconds, with git's own in brackets",
	cpu: "The processor's milliseconds, and the processes and threads started",
};

async function repeated(work, take) {
	const figures = [await take()];
	const wanted =
		work.once || figures[0].ms > REPEATED_BELOW_MS
			? 1
			: Math.min(rounds, ROUNDS_MAX);

	while (figures.length < wanted) figures.push(await take());
	return (key) => median(figures.map((figure) => figure[key]));
}

async function gitTime(s, work) {
	await work.gitBefore?.(s);
	const figure = await repeated(work, async () => ({
		ms: await timed(s.m, ["sh", "-ec", work.git], { cwd: s.twin }),
	}));

	await work.gitAfter?.(s);
	return figure("ms");
}

const shown = (n) => Math.round(n).toLocaleString("en");

async function cells(s, work) {
	await work.before?.(s);
	await settle();
	const figure = await repeated(work, () => meter(() => work.run(s)));

	await work.after?.(s);
	await settle();
	const git = work.git ? ` (${shown(await gitTime(s, work))})` : "";

	return {
		ms: `${shown(figure("ms"))}${git}`,
		cpu: `${shown(figure("cpu"))}/${shown(figure("started"))}`,
	};
}

async function column(name, works) {
	const all = [];

	process.env.TMPDIR = CASES[name].inMemory ? MEMORY : DISK;
	await withMachines(async (m) => {
		const s = await prepare(m, name);

		try {
			for (const work of works) {
				if (!VIEWS.includes(work)) await s.leaveDesk();
				all.push(await cells(s, work));
				console.error(name, work.name, ...Object.values(all.at(-1)));
			}
		} finally {
			await s.leaveDesk();
		}
	});
	return all;
}

function print(name, cells) {
	const row = cells.map((cell) => cell.padStart(16)).join("");

	report({ line: `${name.padEnd(NAME_WIDTH)}${row}`.trimEnd() });
}

const { excuses, missing } = account(WORKS);
const names = process.env.CASES?.match(/\S+/g) ?? Object.keys(CASES);
const wanted = new RegExp(process.env.WORKS ?? "");
const works = WORKS.filter((work) => work.needed || wanted.test(work.name));
const columns = [];

for (const name of names)
	if (!(name in CASES))
		throw new Error(`no case "${name}"; try ${Object.keys(CASES).join(", ")}`);
await fs.mkdir(MEMORY);
succeeded(await run(["mount", "-t", "tmpfs", "memory", MEMORY]), "mount");
for (const name of names) columns.push(await column(name, works));

for (const [key, title] of Object.entries(TABLES)) {
	report({ line: `\n${title}.  ~ is /worktrees/ID.` });
	print("", names);
	for (const [i, work] of works.entries())
		print(
			work.name,
			columns.map((all) => all[i][key]),
		);
}
report({ line: `\n${excuses.join("\n")}` });
if (missing.length > 0)
	throw new Error(`nothing in regress/bench/each times ${missing.join(", ")}`);
