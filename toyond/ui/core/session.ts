// Trading the ticket in toyonctl's link for the token, and that for the cookie.

import { signal } from "@preact/signals";
import { api, explain, token } from "./api";
import { go, linkTo } from "./route";

export const REMOTE = location.protocol === "https:";
export const ticketError = signal<string | null>(null);

export async function redeemTicket(): Promise<void> {
	const given = new URLSearchParams(location.hash.slice(1));
	const ticket = given.get("ticket");
	const worktree = given.get("worktree");
	const project = given.get("project");

	if (ticket === null) return;
	go(
		worktree ? linkTo(worktree) : project ? `#/new/${project}` : "#/",
		"replace",
	);
	try {
		const reply = await api.post<{ token: string }>("/session", { ticket });

		token.value = reply.token;
		ticketError.value = null;
	} catch (error) {
		ticketError.value = explain(error);
	}
}

// Under the remote name, previews open only to a browser that has the cookie.
export async function renewCookie(): Promise<void> {
	if (REMOTE && token.peek() !== null) await api.post("/previews/cookie");
}

// A preview that is shown asks again, and says what went wrong.
token.subscribe(() => renewCookie().catch(() => {}));
