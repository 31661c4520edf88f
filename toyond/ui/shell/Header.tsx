// Above a worktree: what it is, and what can be done with it.

import type { VNode } from "preact";
import { useCommands } from "../core/commands";
import type { Worktree } from "../core/types";
import { Icon } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { ReviewActions } from "../review/ReviewActions";
import { deedsOf } from "./deeds";
import { RailButton } from "./RailButton";
import { StateMark, standing } from "./StateMark";

export function Header({ worktree }: { worktree: Worktree }): VNode {
	const { title, branch, state } = worktree;
	const deeds = deedsOf(worktree);

	useCommands(
		deeds.map(({ label, run }) => ({ title: label, group: "Worktree", run })),
	);
	return (
		<div class="toolbar header">
			<RailButton />
			<span class="state-mark" title={standing(worktree).label}>
				<StateMark worktree={worktree} />
			</span>
			<h1 class="clip">
				<bdi>{title}</bdi>
			</h1>
			<span class="row muted small branch">
				<Icon name="branch" />
				<bdi class="clip">{branch}</bdi>
			</span>
			<span class="grow" />
			{state !== "archived" && <ReviewActions worktree={worktree} />}
			<Menu label="More" icon="more" items={deeds} />
		</div>
	);
}
