// What the API says of a worktree's walls, and changing them.

import { api } from "../core/api";
import type { PolicySetting, Worktree } from "../core/types";
import { toast } from "../kit/Toasts";

export type Kind = "host" | "read" | "write" | "socket" | "env" | "mute";

export interface Rule {
	kind: Kind;
	value: string;
	scope: "worktree" | "project" | "settings";
}

export interface Path {
	path: string;
	access: "hidden" | "read" | "protected" | "scratch" | "write";
	sandbox: "both" | "agent" | "work";
	why: string;
}

export interface Host {
	host: string;
	why: string;
}

export interface Refusal {
	host: string;
	port: number;
	count: number;
	quiet: boolean;
	remedy: {
		state: "closed" | "muted" | "allowed" | "fixed";
		value: string | null; // of the rule that would allow it
		why: string | null;
	};
}

export interface Account {
	paths: Path[];
	hosts: Host[];
	barred: Host[];
	rules: Rule[];
	refused: Refusal[];
	policy: PolicySetting[];
}

export async function changeRule(
	method: "post" | "delete",
	worktree: Pick<Worktree, "id" | "project">,
	{ kind, value, scope }: Rule,
): Promise<void> {
	const where =
		scope === "project"
			? { project: worktree.project }
			: { worktree: worktree.id };
	const { note } = await api[method]<{ note: string | null }>("/rules", {
		kind,
		value,
		...where,
	});

	if (note) toast(note);
}
