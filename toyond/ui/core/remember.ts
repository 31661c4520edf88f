// Values that outlast a reload, and that every tab shares.

import { type Signal, signal } from "@preact/signals";

const known = new Map<string, { value: Signal<unknown>; usual: unknown }>();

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

	if (text === JSON.stringify(read(localStorage.getItem(key), usual))) return;
	try {
		if (text === JSON.stringify(usual)) localStorage.removeItem(key);
		else localStorage.setItem(key, text);
	} catch (error) {
		console.warn(`cannot remember ${key}`, error);
	}
}

// Nothing is stored while the value is the usual one.
export function remembered<T>(key: string, usual: T): Signal<T> {
	const found = known.get(key);
	if (found) return found.value as Signal<T>;

	const value = signal(read(localStorage.getItem(key), usual));
	known.set(key, { value, usual });
	value.subscribe((now) => write(key, now, usual));
	return value as Signal<T>;
}

addEventListener("storage", ({ key, newValue }) => {
	const found = key === null ? undefined : known.get(key);

	if (found) found.value.value = read(newValue, found.usual);
});
