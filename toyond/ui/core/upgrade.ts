// Noticing that the daemon now has another page than this one.

import { effect, signal } from "@preact/signals";
import { epoch } from "./store";

export const upgraded = signal(false);

// The script names each of its parts by a hash, so its tag stands for them all.
export function watchForUpgrade(): void {
	let mine: string | undefined;

	async function compare(): Promise<void> {
		const reply = await fetch("/main.js", { method: "HEAD" });
		const tag = reply.headers.get("etag");

		if (tag === null) return;
		mine ??= tag;
		upgraded.value = tag !== mine;
	}

	// Without an answer the connection is lost too, and the next one asks again.
	effect(() => {
		if (epoch.value > 0) compare().catch(() => {});
	});
}
