// Markdown that comes in pieces.  Only its last blocks are parsed again.

import { type ComponentChild, Fragment, h, type VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Speech } from "./fold";
import { elements, parse } from "./Markdown";

// Below this many characters, parsing it all again costs next to nothing.
const SHORT = 2000;

// One long block is drawn less often as it grows, which keeps the cost even.
const CHARACTERS_PER_MS = 50;

class Prose {
	#settled: VNode[] = [];
	#open = "";
	#taken = 0;
	#shown: ComponentChild;
	due = 0;

	// An unfinished line can still join the block before it, so two stay open.
	#advance(text: string): void {
		const tokens = parse(text);
		const starts = tokens.filter(({ level, map }) => level === 0 && map);
		const kept = text.length > SHORT && starts.length > 2 && starts.at(-2);

		this.#open = text;
		if (kept) {
			const done = tokens.splice(0, tokens.indexOf(kept));

			this.#settled.push(h(Fragment, null, elements(done)));
			this.#open = text
				.split(/\r\n?|\n/)
				.slice(kept.map?.[0])
				.join("\n");
		}
		this.#shown = [...this.#settled, h(Fragment, null, elements(tokens))];
	}

	lags(pieces: string[]): boolean {
		return this.#taken < pieces.length;
	}

	show(pieces: string[]): ComponentChild {
		if (this.lags(pieces) && performance.now() >= this.due) {
			this.#advance(this.#open + pieces.slice(this.#taken).join(""));
			this.#taken = pieces.length;
			this.due =
				performance.now() + (this.#open.length - SHORT) / CHARACTERS_PER_MS;
		}
		return this.#shown;
	}
}

export function Streamed({ speech }: { speech: Speech }): VNode {
	const prose = useRef(new Prose()).current;
	const [tick, setTick] = useState(0);
	const count = speech.count.value;
	const shown = prose.show(speech.pieces);

	useEffect(() => {
		if (!prose.lags(speech.pieces)) return undefined;

		const timer = setTimeout(setTick, prose.due - performance.now(), tick + 1);
		return () => clearTimeout(timer);
	}, [count, tick]);
	return <div class="markdown">{shown}</div>;
}
