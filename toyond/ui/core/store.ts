// All that the daemon says of itself, kept current by its event stream.

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { api } from "./api";
import { Lines } from "./lines";
import { forget } from "./remember";
import { openStream, reconnect } from "./socket";
import type { Agent, Card, PolicySetting, Project, Worktree } from "./types";

export type Topic =
	| "projects"
	| "agents"
	| "policy"
	| "update"
	| "remote"
	| "changes"
	| "servers"
	| "terminals"
	| "walls"
	| "comments"
	| "offers";

type News =
	| { type: "worktrees"; worktrees: Worktree[] }
	| { type: "worktree"; worktree: Worktree }
	| { type: "removed"; id: string }
	| { type: "cards"; cards: Card[] }
	| { type: "stale"; topic: Topic; worktree: string | null };

// An archived worktree is here only once it has been looked at.
export const worktrees = signal<ReadonlyMap<string, Worktree>>(new Map());
export const removed = new Set<string>();
export const cards = signal<Card[]>([]);

// Counts the connections that have brought news.  Any may have missed some.
export const epoch = signal(0);

const versions = new Map<string, Signal<number>>();

function versionOf(topic: Topic, worktree: string | null): Signal<number> {
	const key = `${topic} ${worktree}`;
	const found = versions.get(key) ?? signal(0);

	versions.set(key, found);
	return found;
}

// Changes whenever what was asked about the topic may be out of date.
export function version(topic: Topic, worktree: string | null = null): number {
	return epoch.value + versionOf(topic, worktree).value;
}

// For a reply, which may come before or after the stream's news of the same.
export function adopt(worktree: Worktree): void {
	if (!worktrees.peek().has(worktree.id))
		worktrees.value = new Map(worktrees.peek()).set(worktree.id, worktree);
}

function apply(news: News): void {
	switch (news.type) {
		case "worktrees":
			worktrees.value = new Map(news.worktrees.map((w) => [w.id, w]));
			epoch.value++;
			break;
		case "worktree":
			worktrees.value = new Map(worktrees.value).set(
				news.worktree.id,
				news.worktree,
			);
			break;
		case "removed":
			removed.add(news.id);
			forget(news.id);
			worktrees.value = new Map(
				[...worktrees.value].filter(([id]) => id !== news.id),
			);
			break;
		case "cards":
			for (const { id } of cards.value)
				if (!news.cards.some((card) => card.id === id)) forget(id);
			cards.value = news.cards;
			break;
		case "stale":
			versionOf(news.topic, news.worktree).value++;
			break;
	}
}

export function followEvents(): void {
	let lines = new Lines<News>();

	openStream("/events", {
		opening() {
			lines = new Lines();
			return {};
		},
		data: (bytes) => batch(() => lines.take(bytes).forEach(apply)),
		closed() {
			reconnect();
			followEvents();
		},
	});
}

// A failure keeps the last answer: the lost connection is what shows.
function mirrored<T>(topic: Topic): Signal<T | undefined> {
	const value = signal<T | undefined>(undefined);

	effect(() => {
		const asked = version(topic);

		if (asked > 0)
			api.get<T>(`/${topic}`).then(
				(answer) => {
					if (asked === version(topic)) value.value = answer;
				},
				() => {},
			);
	});
	return value;
}

// Each is undefined until the daemon has answered.
export const projects = mirrored<Project[]>("projects");
export const agents = mirrored<Agent[]>("agents");
export const policy = mirrored<PolicySetting[]>("policy");
export const update = mirrored<{
	latest: string | null;
	advice: string | null;
}>("update");

// The daemon's own order changes when it restarts.
export const projectsByName = computed(() =>
	(projects.value ?? []).toSorted(
		(a, b) => a.name.localeCompare(b.name) || a.path.localeCompare(b.path),
	),
);

// Newest first, in each project's turn: the order of the rail.
export const listed = computed(() => {
	const open = [...worktrees.value.values()]
		.filter(({ state }) => state !== "archived")
		.reverse()
		.sort((a, b) => b.created - a.created);

	return projectsByName.value.flatMap(({ path }) =>
		open.filter(({ project }) => project === path),
	);
});

export function projectAt(path: string): Project | undefined {
	return projects.value?.find((project) => project.path === path);
}

export function agentName(id: string): string {
	return agents.value?.find((agent) => agent.id === id)?.name ?? id;
}

// A worktree's own cards, after its project's, which hold it up.
export function cardsOf(project: string, worktree: string | null): Card[] {
	return [
		...cards.value.filter((c) => c.worktree === null && c.project === project),
		...cards.value.filter(
			(c) => c.worktree !== null && c.worktree === worktree,
		),
	];
}

// The file that turns a setting off, if one does.
export function forbiddenBy(key: string): string | undefined {
	const setting = policy.value?.find((s) => s.key === key);

	return setting?.value === false ? (setting.file ?? undefined) : undefined;
}
