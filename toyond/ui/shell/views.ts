// What can be shown of a worktree.  Each but the chat loads on demand.

import type { FunctionComponent } from "preact";
import type { View } from "../core/route";
import type { Worktree } from "../core/types";
import type { IconName } from "../kit/Icon";
import { lazy } from "../kit/lazy";

export interface Tab {
	view: View;
	label: string;
	icon: IconName;
	// The chat and the previews are always there, so they have none.
	Pane?: FunctionComponent<{ worktree: Worktree }>;
}

export const TABS: Tab[] = [
	{ view: "chat", label: "Chat", icon: "chat" },
	{ view: "preview", label: "Preview", icon: "preview" },
	{
		view: "changes",
		label: "Changes",
		icon: "changes",
		Pane: lazy(
			"the changes",
			async () => (await import("../review/Changes")).Changes,
		),
	},
	{
		view: "files",
		label: "Files",
		icon: "file",
		Pane: lazy("the files", async () => (await import("../files/Files")).Files),
	},
	{
		view: "terminal",
		label: "Terminal",
		icon: "terminal",
		Pane: lazy(
			"the terminals",
			async () => (await import("../terminal/Terminals")).Terminals,
		),
	},
	{
		view: "walls",
		label: "Walls",
		icon: "walls",
		Pane: lazy("the walls", async () => (await import("../walls/Walls")).Walls),
	},
	{
		view: "variants",
		label: "Variants",
		icon: "split",
		Pane: lazy(
			"the variants",
			async () => (await import("../variants/Variants")).Variants,
		),
	},
];

const ARCHIVED: View[] = ["chat", "changes"];

export function tabsOf({ state, group }: Worktree): Tab[] {
	return TABS.filter(({ view }) =>
		state === "archived"
			? ARCHIVED.includes(view)
			: view !== "variants" || group,
	);
}
