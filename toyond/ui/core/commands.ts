// Commands: what the palette lists, and what the keys do.

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Command {
	title: string;
	group: string;
	// "mod+shift+f", "alt+2", "alt+down" or "?".  On a Mac, mod is Command, and
	// alt is Control, since Option types characters there.  A key with neither
	// does nothing while the user types.
	keys?: string;
	once?: boolean; // a key that is held down does not repeat it
	run(): void;
}

export type Commands = (Command | false | null | undefined)[];

// Takes the focus out of a terminal or a preview, which keep most other keys.
export const LEAVE_KEYS = "shift+escape";

export const MAC = /Mac|iPhone|iPad/.test(navigator.platform);

// With these, a Mac's text fields move the caret, cut and paste.
const MAC_EDITING = /^alt\+[abdefhknoptvy]$/;

const LABELS: Record<string, string> = {
	mod: MAC ? "⌘" : "Ctrl",
	alt: MAC ? "⌃" : "Alt",
	shift: MAC ? "⇧" : "Shift",
	enter: "↵",
	escape: "Esc",
	up: "↑",
	down: "↓",
};

const sources = signal<{ current: Commands }[]>([]);

// They exist while the component does.  The later of two with one key wins.
export function useCommands(list: Commands): void {
	const source = useRef(list);

	source.current = list;
	useLayoutEffect(() => {
		sources.value = [...sources.peek(), source];
		return () => {
			sources.value = sources.peek().filter((other) => other !== source);
		};
	}, []);
}

export function commands(): Command[] {
	return sources.value.flatMap(({ current }) => current).filter((c) => !!c);
}

export function keyLabels(keys: string): string[] {
	return keys.split("+").map((key) => LABELS[key] ?? key.toUpperCase());
}

// As in Command.keys.
export function keysOf(event: KeyboardEvent): string {
	const [mod, alt, other] = MAC
		? [event.metaKey, event.ctrlKey, event.altKey]
		: [event.ctrlKey, event.altKey, event.metaKey];
	const key =
		((mod || alt) && /^Digit(.)/.exec(event.code)?.[1]) ||
		event.key.replace("Arrow", "").toLowerCase();
	const shift = event.shiftKey && /^[a-z]/.test(key);

	return [other && "other", mod && "mod", alt && "alt", shift && "shift", key]
		.filter(Boolean)
		.join("+");
}

function isTyping(event: KeyboardEvent): boolean {
	const [target] = event.composedPath();

	return (
		target instanceof HTMLElement &&
		(target.isContentEditable ||
			target.matches("input:not([type=checkbox]), textarea, select"))
	);
}

// A terminal asks this, to leave such keys alone.
export function commandFor(event: KeyboardEvent): Command | undefined {
	const keys = keysOf(event);

	if (!/^(mod|alt)\+/.test(keys) && isTyping(event)) return undefined;
	if (MAC && MAC_EDITING.test(keys) && isTyping(event)) return undefined;
	return commands().findLast((command) => command.keys === keys);
}

addEventListener("keydown", (event) => {
	if (event.defaultPrevented || event.isComposing || !event.key) return;
	if (document.querySelector("dialog[open]")) return;

	const command = commandFor(event);
	if (command) event.preventDefault();
	if (!(event.repeat && command?.once)) command?.run();
});
