// Runs each row in namespaces of its own, with an empty environment and only
// loopback, and prints what it measured beside the target.

import os from "node:os";
import { isolatedOnDisk } from "../lib/isolate.mjs";
import { root } from "../lib/paths.mjs";

const ROWS = [
	"start",
	"idle",
	"ls",
	"exec",
	"awake",
	"new",
	"preview",
	"walls",
	"load",
	"chat",
	"archive",
	"stream",
	"each",
];
const USUAL_ROUNDS = 11;
const LIMIT_SECONDS = 3600;
const WIDTHS = [42, 11, 24, 11, 14, 16];

function refuse(why) {
	console.error(`bench: ${why}`);
	process.exit(2);
}

function print(...cells) {
	const padded = cells.map((cell, i) => cell.padEnd(WIDTHS[i] ?? 0));

	console.log(padded.join(" ").trimEnd());
}

const rounded = (n) => String(n >= 100 ? Math.round(n) : +n.toPrecision(3));

// A target is how many times better than the peer to be, how many times as
// long to take at most, or a limit of its own.
function judged({ ours, theirs, unit, target: { better, within, limit } }) {
	if (better !== undefined)
		return [
			`${rounded(theirs / ours)}x better`,
			`${better}x better`,
			theirs / ours >= better,
		];
	if (within !== undefined)
		return [
			`${rounded(ours / theirs)}x as long`,
			`at most ${within}x`,
			ours / theirs <= within,
		];
	return ["", `at most ${limit} ${unit}`, ours <= limit];
}

const compared = ({ ours, theirs }) => `${rounded(ours / theirs)}x as long`;

// A row that has a table of its own gives each line as it is to be printed.
function show(figure) {
	if ("line" in figure) return console.log(figure.line);

	const { work, unit, ours, peer = "", theirs } = figure;
	const [ratio, target, met] = figure.target
		? judged(figure)
		: [compared(figure), ""];
	const amount = (n) => (n === undefined ? "" : `${rounded(n)} ${unit}`);

	print(
		...[work, amount(ours), peer, amount(theirs), ratio, target],
		figure.target ? (met ? "met" : "MISSED") : "",
	);
}

// A missed target is a finding.  Only a row that could not be measured fails.
async function measure(row, rounds) {
	const { code, stdout, stderr } = await isolatedOnDisk(
		[process.execPath, `${root}/regress/bench/rows/${row}.mjs`, `${rounds}`],
		LIMIT_SECONDS,
	);

	for (const line of stdout.split("\n").filter(Boolean)) show(JSON.parse(line));
	if (code !== 0) {
		console.error(`${row} could not be measured:\n${stderr}`);
		process.exitCode = 1;
	}
}

const rounds = Number(process.env.ROUNDS || USUAL_ROUNDS);
const named = [
	...process.argv.slice(2),
	...(process.env.ROWS ?? "").split(" "),
];
const rows = named.some(Boolean) ? named.filter(Boolean) : ROWS;

if (!Number.isInteger(rounds) || rounds < 1)
	refuse("ROUNDS must be a whole number, 1 or more");
for (const row of rows)
	if (!ROWS.includes(row)) refuse(`no row "${row}"; try ${ROWS.join(", ")}`);

console.log(
	`Medians of ${rounds} rounds on ${os.availableParallelism()} x ` +
		`${os.cpus()[0]?.model}, load ${os.loadavg()[0].toFixed(1)}\n`,
);
print("WORK", "TOYON", "PEER", "", "RATIO", "TARGET");
for (const row of rows) await measure(row, rounds);
