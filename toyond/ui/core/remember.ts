// Values that outlast a reload, and that every tab shares.

import { type Signal, signal } from "@preact/signals";

const known = new Map<
	string,
	{ value: Signal<unknown>; usual: unknown; stored: unknown }
>();

// The keys of the values that the browser had no room for.
export const unkept = signal<string[]>([]);

// They carry no version: a value that changes its shape takes a new key.
function fits(value: unknown, usual: unknown): boolean {
	if (usual === null) return value === null || typeof value === "string";
	if (Array.isArray(usual)) return Array.isArray(value);
	if (typeof usual !== "object") return typeof value === typeof usual;
	return Object.entries(usual).every(([key, part]) =>
		fits((value as Record<string, unknown> | null)?.[key], part),
	);
}

function read(text: string | null, usual: unknown): unknown {
	try {
		const value = text === null ? usual : JSON.parse(text);

		return fits(value, usual) ? value : usual;
	} catch {
		return usual;
	}
}

// With no room left, the value still lasts as long as the tab.
function write(key: string, value: unknown, usual: unknown): void {
	const text = JSON.stringify(value);
	const others = unkept.peek().filter((other) => other !== key);

	try {
		if (text === JSON.stringify(usual)) localStorage.removeItem(key);
		else localStorage.setItem(key, text);
		if (others.length < unkept.peek().length) unkept.value = others;
	} catch {
		unkept.value = [...others, key];
	}
}

// Nothing is stored while the value is the usual one.
export function remembered<T>(key: string, usual: T): Signal<T> {
	const found = known.get(key);
	if (found) return found.value as Signal<T>;

	const first = read(localStorage.getItem(key), usual);
	const entry = { value: signal(first), usual, stored: first };

	// Were another tab's value written back, it could undo that tab's next one.
	entry.value.subscribe((now) => {
		if (now !== entry.stored) write(key, now, usual);
		entry.stored = now;
	});
	known.set(key, entry);
	return entry.value as Signal<T>;
}

// Drops what was kept for a worktree or a card.  Its id is a key's second word.
export function forget(id: string): void {
	const isIts = (key: string): boolean => key.split(" ")[1] === id;

	for (const key of Object.keys(localStorage).filter(isIts))
		localStorage.removeItem(key);
	for (const key of [...known.keys()].filter(isIts)) known.delete(key);
	unkept.value = unkept.peek().filter((key) => !isIts(key));
}

addEventListener("storage", ({ key }) => {
	const found = key === null ? undefined : known.get(key);

	if (key === null || !found || unkept.peek().includes(key)) return;
	found.stored = read(localStorage.getItem(key), found.usual);
	found.value.value = found.stored;
});

addEventListener("beforeunload", (event) => {
	if (unkept.peek().length > 0) event.preventDefault();
});
