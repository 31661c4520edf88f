// A worktree's chat.

import type { VNode } from "preact";
import type { Worktree } from "../core/types";

export function Chat(_: { worktree: Worktree }): VNode {
	return <div />;
}
