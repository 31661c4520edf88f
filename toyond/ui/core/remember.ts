// Values that outlast a reload, and that every tab shares.

import { type Signal, signal } from "@preact/signals";

const known = new Map<string, { value: Signal<unknown>; usual: unknown }>();

function read(text: string | null, usual: unknown): unknown {
	return text === null ? usual : JSON.parse(text);
}

// Nothing is stored while the value is the usual one.
export function remembered<T>(key: string, usual: T): Signal<T> {
	const found = known.get(key);
	if (found) return found.value as Signal<T>;

	const value = signal(read(localStorage.getItem(key), usual));
	known.set(key, { value, usual });
	value.subscribe((now) => {
		const text = JSON.stringify(now);

		if (text === JSON.stringify(usual)) localStorage.removeItem(key);
		else localStorage.setItem(key, text);
	});
	return value as Signal<T>;
}

addEventListener("storage", ({ key, newValue }) => {
	const found = key === null ? undefined : known.get(key);

	if (found) found.value.value = read(newValue, found.usual);
});
