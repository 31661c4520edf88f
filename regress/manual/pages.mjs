// The manual's pages, read as far as the tests need mdoc.

import fs from "node:fs";
import { root } from "../lib/paths.mjs";

export const PAGES = fs.readdirSync(`${root}/man`).sort();
export const GUIDES = ["README.md", "SECURITY.md"];

export const page = (name) =>
	fs.readFileSync(
		`${root}/${GUIDES.includes(name) ? "" : "man/"}${name}`,
		"utf8",
	);

export const all = (text, pattern) =>
	[...text.matchAll(pattern)].map(([whole, first = whole]) => first);

export const unique = (list) => [...new Set(list)].sort();

const ESCAPES = { "\\e": "\\", "\\-": "-", "\\&": "", "\\(dq": '"' };
const unescaped = (text) => text.replace(/\\(e|-|&|\(dq)/g, (e) => ESCAPES[e]);

const MACROS =
	/(?<=^\.| )(Ar|Cm|Dl|Dv|Em|Ev|Ic|It|Li|Nm|No|Oc|Oo|Op|Pa|Pq|Ql|Sy|Ta|Va|Xc|Xo)( |$)/gm;

// What a reader sees, on one line, less brackets and quotes that macros add.
export const prose = (text) =>
	unescaped(
		text
			.replace(/\bFl (\S)/g, "-$1")
			.replace(MACROS, "")
			.replace(/^\./gm, "")
			.replace(/ Ns /g, "")
			.replace(/\s+/g, " ")
			.replace(/ ([,.;:])(?= |$)/g, "$1")
			.trim(),
	);

// From a heading to the next of its rank.
export function section(name, title) {
	const text = page(name);
	const heading = new RegExp(`^\\.S([hs]) ${title}\\n`, "m").exec(text);

	if (heading === null) throw new Error(`${name} has no section "${title}"`);
	return text
		.slice(heading.index + heading[0].length)
		.split(new RegExp(`^\\.S[h${heading[1]}] `, "m"))[0];
}

// The items of the outermost lists, as { head, body }.
export function items(text) {
	const lines = text.replace(/^\.It Xo\n([\s\S]*?)\.Xc$/gm, (_, head) =>
		`\n${head}`.replace(/\n\.?/g, " ").replace(/^/, ".It"),
	);
	const found = [];
	let depth = 0;

	for (const line of lines.split("\n")) {
		depth += Number(line.startsWith(".Bl ")) - Number(line === ".El");
		if (depth === 1 && line.startsWith(".It "))
			found.push({ head: line, body: "" });
		else if (depth > 0 && found.length > 0) found.at(-1).body += `${line}\n`;
	}
	return found;
}

// The words that a macro marks, as "a" and "b" in ".Cm a , b".
export const marked = (text, macro) =>
	all(text, new RegExp(`(?<=^\\.| )${macro} (\\S+(?: [,|] [^\\s,]+)*)`, "gm"))
		.flatMap((words) => words.split(/ [,|] /))
		.filter((word) => !/^[A-Z][a-z]$/.test(word));

// The words that head a list's items.
export const tags = (text, macro) =>
	unique(items(text).flatMap(({ head }) => marked(head, macro)));

// All that is set off from the text, to be typed or copied.
export function examples(name) {
	if (GUIDES.includes(name))
		return all(page(name), /^```.*\n([\s\S]*?)\n```$/gm);

	const displays = /^\.Bd .*\n([\s\S]*?)\n\.Ed$|^\.Dl (.*)$/gm;
	return [...page(name).matchAll(displays)].map(([, block, line]) =>
		unescaped(block ?? line),
	);
}
