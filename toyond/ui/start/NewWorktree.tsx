// Starting a worktree.

import type { VNode } from "preact";
import type { Project } from "../core/types";

export function NewWorktree(_: { project: Project }): VNode {
	return <div />;
}
