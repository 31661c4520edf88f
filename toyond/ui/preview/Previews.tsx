// The previews.

import type { VNode } from "preact";
import type { Worktree } from "../core/types";

export function Previews(_: { worktree?: Worktree }): VNode {
	return <div />;
}
