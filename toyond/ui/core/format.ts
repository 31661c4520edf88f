// Numbers, times and output, as a person reads them.

import { signal } from "@preact/signals";

const MINUTE_MS = 60_000;
const SPANS = [
	["d", 86_400],
	["h", 3600],
	["m", 60],
] as const;

const minutes = signal(0);
setInterval(() => minutes.value++, MINUTE_MS);

// "3m", for a time in milliseconds.  A component that calls it keeps up.
export function ago(time: number): string {
	const seconds = (Date.now() - time) / 1000;
	const span = SPANS.find(([, length]) => seconds >= length);

	minutes.value;
	return span ? `${Math.floor(seconds / span[1])}${span[0]}` : "now";
}

export function count(n: number, thing: string): string {
	return `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;
}

export const compact = new Intl.NumberFormat("en", { notation: "compact" })
	.format;

export function lessColours(printed: string): string {
	// biome-ignore lint/suspicious/noControlCharactersInRegex: an escape sequence
	return printed.replace(/\x1b\[[\d;?]*[a-zA-Z]/g, "");
}
