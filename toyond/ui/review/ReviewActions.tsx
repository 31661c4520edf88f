// In the header: the check, sync and land.

import type { VNode } from "preact";
import type { Worktree } from "../core/types";

export function ReviewActions(_: { worktree: Worktree }): VNode {
	return <div />;
}
