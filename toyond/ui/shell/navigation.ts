// The commands that work on every page.

import type { Commands } from "../core/commands";
import { go, linkTo, route } from "../core/route";
import { theme } from "../core/screen";
import { cards, listed, projectAt, projects, worktrees } from "../core/store";
import type { Project } from "../core/types";
import { toast } from "../kit/Toasts";
import { askToNotify, mayNotify } from "./attention";
import {
	showMachine,
	showPalette,
	showSearch,
	showSettings,
	showShortcuts,
} from "./dialogs";
import { toggleRail } from "./RailButton";
import { THEMES } from "./RailFoot";

function step(by: number): void {
	const all = listed.value;
	const at = all.findIndex(({ id }) => id === route.value.id);
	const next = all.at(at < 0 && by < 0 ? -1 : (at + by) % all.length);

	if (next) go(linkTo(next.id));
}

function toWaiting(): void {
	const links = cards.value.map(({ worktree, project }) =>
		worktree ? linkTo(worktree) : `#/new/${projectAt(project)?.id}`,
	);
	const distinct = [...new Set(links)];
	const at = distinct.findIndex((link) => location.hash.startsWith(link));
	const next = distinct[(at + 1) % distinct.length];

	if (next) go(next);
	else toast("Nothing waits for you");
}

function currentProject(): Project | undefined {
	const { id } = route.value;

	return (
		projectAt(worktrees.value.get(id)?.project ?? "") ??
		projects.value?.find((project) => project.id === id) ??
		projects.value?.[0]
	);
}

function toNew(): void {
	const project = currentProject();

	go(project ? `#/new/${project.id}` : "#/open");
}

export function everywhere(): Commands {
	const project = currentProject();
	const table: [string, string, string | undefined, () => void][] = [
		["Go", "New worktree", "alt+n", toNew],
		["Go", "Next that waits for you", "alt+a", toWaiting],
		["Go", "Next worktree", "alt+down", () => step(1)],
		["Go", "Previous worktree", "alt+up", () => step(-1)],
		["Go", "Search chats", "mod+shift+f", showSearch],
		["Go", "Open a project", "alt+o", () => go("#/open")],
		["Go", "Archived worktrees", undefined, () => go("#/archive")],
		["Toyon", "Command palette", "mod+k", showPalette],
		["Toyon", "Keyboard shortcuts", "?", showShortcuts],
		["Toyon", "Show or hide the projects", "mod+b", toggleRail],
		[
			"Toyon",
			"This machine: agents, checks and remote access",
			undefined,
			showMachine,
		],
	];

	return [
		...table.map(([group, title, keys, run]) => ({ group, title, keys, run })),
		project && {
			group: "Toyon",
			title: "Edit the project’s settings",
			run: () => showSettings(project.path),
		},
		...THEMES.map(([name, title]) => ({
			group: "Theme",
			title,
			run: () => {
				theme.value = name;
			},
		})),
		mayNotify.value === "default" && {
			group: "Toyon",
			title: "Notify me when an agent waits",
			run: askToNotify,
		},
	];
}
