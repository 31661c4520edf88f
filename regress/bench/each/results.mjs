// The tables that the row prints.  A result is { work, case, ours, git }, where
// each of the last two is as meter gives it, and git may be missing.

import { report } from "../measure.mjs";

const NAME_WIDTH = 50;
const CELL_WIDTH = 16;
const SLOWEST = 5;

// The lines of toyon-performance(7): its words, the case and the work.
const MANUAL = [
	["changes, after a turn", "untracked", "changes, from the end of a turn"],
	["changes, after a turn", "diff", "changes, from the end of a turn"],
	["changes, after a turn", "files", "changes, from the end of a turn"],
	["changes, again", "untracked", "changes"],
	["changes, again", "diff", "changes"],
	["changes, again", "files", "changes"],
	["the Changes view", "diff", "view changes"],
	["the Files view", "files", "view files"],
	["the Chat view", "chat", "view chat"],
	["search", "chat", "search absent"],
	[
		"the page, loaded afresh",
		"worktrees",
		"view walls, the page loaded afresh",
	],
	["new, the base having moved", "files", "new, after the base has moved"],
	["land, with a check", "files", "land --yes"],
	["archive", "files", "archive"],
	["restore", "files", "restore"],
	["rm", "files", "rm"],
];

const say = (line) => report({ line });
const whole = (n) => Math.round(n).toLocaleString("en");

function matrix(results, title, cell) {
	const cases = [...new Set(results.map((r) => r.case))];
	const row = (name, cells) =>
		say(
			name.padEnd(NAME_WIDTH) +
				cells.map((c) => c.padStart(CELL_WIDTH)).join(""),
		);

	say(`\n${title}.  ~ is /worktrees/ID.`);
	row("", cases);
	for (const work of new Set(results.map((r) => r.work)))
		row(work, results.filter((r) => r.work === work).map(cell));
}

function forManual(results) {
	const find = (name, work) =>
		results.find(
			(r) => r.case === name && r.work.replace("toyonctl ", "") === work,
		);
	const ms = (figure) => (figure ? whole(figure.ms) : "");
	const listed = MANUAL.map(([, ...which]) => find(...which));
	const rest = results.filter((r) => !listed.includes(r));

	say("\nFor the manual:");
	for (const [i, [words, name, work]] of MANUAL.entries()) {
		const [small, large] = [find("small", work), listed[i]];
		const cells = [
			words,
			name,
			ms(small?.ours),
			ms(large?.ours),
			ms(large?.git),
		];

		if (large) say(`.It ${cells.join(" Ta ")}`.trimEnd());
	}
	say("\nThe slowest of the rest:");
	for (const r of rest.sort((a, b) => b.ours.ms - a.ours.ms).slice(0, SLOWEST))
		say(`${r.work}, ${r.case}: ${ms(r.ours)} ms`);
}

export function show(results, excuses) {
	const both = (key) => (r) =>
		whole(r.ours[key]) + (r.git ? ` (${whole(r.git[key])})` : "");

	matrix(results, "Milliseconds, with git's own in brackets", both("ms"));
	matrix(results, "The same, of the processors' time", both("cpu"));
	matrix(results, "Processes and threads started", both("started"));
	forManual(results);
	say(`\n${excuses.join("\n")}`);
}
