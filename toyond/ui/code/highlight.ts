// Colouring code, for the chat and the diffs.

import { type Signal, signal } from "@preact/signals";

export interface Token {
	text: string;
	colour?: string; // named as in tokens.css
	changed?: boolean;
}

// Gives each line's tokens.
export type Highlighter = (text: string) => Token[][];

export const plain: Highlighter = (text) =>
	text.split("\n").map((line) => [{ text: line }]);

const NAMES_MAX = 500;

const known = new Map<string, Signal<Highlighter>>();

// Of a path, its ending; of a language's name, itself.
export function languageName(nameOrPath: string): string {
	const at = Math.max(nameOrPath.lastIndexOf("."), nameOrPath.lastIndexOf("/"));

	return nameOrPath.slice(at + 1).toLowerCase();
}

// Plain at first: a component that calls this is drawn again when that changes.
// It also stays plain if the parser cannot be fetched, since the text can be read.
export function highlighterFor(nameOrPath = ""): Highlighter {
	const name = languageName(nameOrPath);

	if (name !== "" && !known.has(name) && known.size < NAMES_MAX) {
		const highlighter = signal(plain);

		known.set(name, highlighter);
		import("./parse")
			.then(async ({ loadHighlighter }) => {
				highlighter.value = await loadHighlighter(name);
			})
			.catch(() => {});
	}
	return known.get(name)?.value ?? plain;
}
