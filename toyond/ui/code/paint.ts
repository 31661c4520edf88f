// The lines of a diff: their colours, and the words that changed.

import { compare } from "./compare";
import type { Highlighter, Token } from "./highlight";

// As the daemon gives it.  A side that lacks the line has no number.
export interface Line {
	text: string;
	old: number | null;
	new: number | null;
	noNewline?: boolean;
	cut?: boolean;
}

export interface Hunk {
	header: string;
	lines: Line[];
}

export interface Painted extends Line {
	tokens: Token[];
}

const WORD = /[\p{L}\p{N}_]+|\s+|./gsu;
const LINE_MAX = 600;
const COMMON_MIN = 0.35;

export function kindOf(line: Line): "added" | "removed" | "same" {
	if (line.old === null) return "added";
	return line.new === null ? "removed" : "same";
}

// Each removed line beside the added one that took its place.
export function sideBySide<T extends Line>(lines: T[]): [T?, T?][] {
	const rows: [T?, T?][] = [];
	let vacant = 0;

	for (const line of lines) {
		const row = rows[vacant];

		if (line.new === null) rows.push([line]);
		else if (line.old === null && row) {
			row[1] = line;
			vacant++;
		} else vacant = rows.push([line.old === null ? undefined : line, line]);
	}
	return rows;
}

// `changed` has an entry for each UTF-16 unit of the line.
function marked(tokens: Token[], changed: boolean[]): Token[] {
	const pieces: Token[] = [];
	let at = 0;

	for (const { text, colour } of tokens) {
		for (let start = 0, end = 1; start < text.length; end++) {
			if (end < text.length && changed[at + end] === changed[at + start])
				continue;
			pieces.push({
				text: text.slice(start, end),
				colour,
				changed: changed[at + start],
			});
			start = end;
		}
		at += text.length;
	}
	return pieces;
}

// Lines with little in common would be marked all over, which says nothing.
function markWords(before: Painted, after: Painted): void {
	if (Math.max(before.text.length, after.text.length) > LINE_MAX) return;

	const a = before.text.match(WORD) ?? [];
	const b = after.text.match(WORD) ?? [];
	const [inA, inB]: [boolean[], boolean[]] = [[], []];
	let common = 0;

	for (const [i, j] of compare(a, b)) {
		const [wordA = "", wordB = ""] = [a[i ?? -1], b[j ?? -1]];

		inA.push(...wordA.split("").map(() => j === null));
		inB.push(...wordB.split("").map(() => i === null));
		if (wordA === wordB) common += wordA.trim().length;
	}
	if (common < COMMON_MIN * Math.min(a.join("").trim().length, inB.length))
		return;
	before.tokens = marked(before.tokens, inA);
	after.tokens = marked(after.tokens, inB);
}

// Each side is parsed by itself, as the two together would be nonsense.
export function paint(lines: Line[], highlight: Highlighter): Painted[] {
	const painted = lines.map((line): Painted => ({ ...line, tokens: [] }));

	for (const side of ["old", "new"] as const) {
		const own = painted.filter((line) => line[side] !== null);
		const tokens = highlight(own.map(({ text }) => text).join("\n"));

		own.forEach((line, i) => {
			line.tokens = tokens[i] ?? [];
		});
	}
	for (const [before, after] of sideBySide(painted))
		if (before && after && before !== after) markWords(before, after);
	return painted;
}
