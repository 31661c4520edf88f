// A worktree's state at a glance.  Each has a shape as well as a colour.

import type { VNode } from "preact";
import type { Worktree } from "../core/types";
import { Icon, type IconName, Spinner } from "../kit/Icon";

export interface Standing {
	label: string;
	tone: "muted" | "blue" | "amber" | "red" | "green";
	icon?: IconName; // none while it is busy
}

export function standing(worktree: Worktree): Standing {
	const { state, check, changes, conflict } = worktree;

	if (state === "archived")
		return { label: "Archived", tone: "muted", icon: "archive" };
	if (state === "waiting")
		return { label: "Needs you", tone: "amber", icon: "question" };
	if (state === "failed")
		return { label: "Failed", tone: "red", icon: "failed" };
	if (state === "preparing") return { label: "Setting up", tone: "muted" };
	if (state === "working") return { label: "Working", tone: "blue" };
	if (check?.state === "running") return { label: "Checking", tone: "blue" };
	if (conflict) return { label: "Conflict", tone: "amber", icon: "alert" };
	if (!changes?.files) return { label: "Idle", tone: "muted", icon: "circle" };
	if (check?.state === "failed")
		return { label: "Check failed", tone: "red", icon: "alert" };
	return { label: "Ready", tone: "green", icon: "done" };
}

export function StateMark({ worktree }: { worktree: Worktree }): VNode {
	const { tone, icon } = standing(worktree);

	return (
		<span class={`state-mark ${tone}`}>
			{icon ? <Icon name={icon} /> : <Spinner />}
		</span>
	);
}
