// Telling a user who is elsewhere that an agent waits.

import { effect, signal } from "@preact/signals";
import { linkTo, route } from "../core/route";
import { cards, projectAt, worktrees } from "../core/store";
import type { Card } from "../core/types";

const WANTS: Record<Card["kind"], string> = {
	permission: "The agent asks for permission.",
	plan: "The agent has a plan for you to approve.",
	question: "The agent has a question.",
	handoff: "The agent wants to hand off work.",
	settings: "Its settings need your approval.",
	signin: "The agent needs you to sign in.",
};

export const mayNotify = signal<NotificationPermission>(
	window.Notification?.permission ?? "denied",
);

export async function askToNotify(): Promise<void> {
	mayNotify.value = await Notification.requestPermission();
}

// The tag keeps it to one, however many tabs are open.
function notify(worker: ServiceWorkerRegistration, card: Card): void {
	const project = projectAt(card.project);
	const worktree = worktrees.peek().get(card.worktree ?? "");

	worker.showNotification(worktree?.title ?? project?.name ?? "Toyon", {
		body: WANTS[card.kind],
		icon: "/icon.svg",
		tag: card.id,
		data: worktree ? linkTo(worktree.id) : `#/new/${project?.id}`,
	});
}

async function keepNotifications(open: Card[], fresh: Card[]): Promise<void> {
	const worker = await navigator.serviceWorker.ready;

	for (const shown of await worker.getNotifications())
		if (!open.some(({ id }) => id === shown.tag)) shown.close();
	for (const card of fresh) notify(worker, card);
}

function showBadge(waiting: number, title: string | undefined): void {
	const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]");

	document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${title ? `${title} · ` : ""}Toyon`;
	icon?.setAttribute("href", waiting > 0 ? "/icon-waiting.svg" : "/icon.svg");
	navigator.setAppBadge?.(waiting);
}

export function watchForAttention(): void {
	let known: Card[] = [];

	effect(() =>
		showBadge(cards.value.length, worktrees.value.get(route.value.id)?.title),
	);
	cards.subscribe((open) => {
		const fresh = open.filter(({ id }) => !known.some((old) => old.id === id));

		known = open;
		if (mayNotify.value === "granted")
			keepNotifications(open, document.hasFocus() ? [] : fresh);
	});

	// A private window may have no workers, and then goes without.
	navigator.serviceWorker?.register("/worker.js").catch(() => {});
	navigator.serviceWorker?.addEventListener("message", ({ data }) => {
		location.hash = data;
	});
}
