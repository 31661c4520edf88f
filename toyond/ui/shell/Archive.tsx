// The worktrees that have been put away.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ago } from "../core/format";
import { useAction, useQuery } from "../core/query";
import { linkTo } from "../core/route";
import { epoch, listed, projectAt } from "../core/store";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Empty, Pending, Tally } from "../kit/Status";
import { restore } from "./deeds";

const PAGE = 100;

function Entry({ worktree }: { worktree: Worktree }): VNode {
	const { id, title, project, branch, changes, updated } = worktree;
	const { busy, run } = useAction();

	return (
		<li class="row">
			<a class="item grow" href={linkTo(id)}>
				<span class="grow clip">
					<bdi>{title}</bdi>
					<bdi class="hint clip">
						{projectAt(project)?.name} · {branch} · {ago(updated)}
					</bdi>
				</span>
				{changes && changes.files > 0 && <Tally {...changes} />}
			</a>
			<Button busy={busy} onClick={() => run(() => restore(id))}>
				Restore
			</Button>
		</li>
	);
}

export function Archive(): VNode {
	const [shown, setShown] = useState(PAGE);
	const answer = useQuery<Worktree[]>(
		"/worktrees",
		{ all: true },
		`${epoch.value} ${listed.value.length}`,
	);
	const archived = answer.data
		?.filter(({ state }) => state === "archived")
		.sort((a, b) => b.updated - a.updated);

	if (archived === undefined)
		return <Pending what="the archive" answer={answer} />;
	if (archived.length === 0)
		return (
			<Empty icon="archive" title="Nothing is archived">
				Archive a worktree from its menu. That frees its disk space, and keeps
				its work and its chat here.
			</Empty>
		);
	return (
		<div class="scroll">
			<div class="column stack">
				<ul>
					{archived.slice(0, shown).map((worktree) => (
						<Entry key={worktree.id} worktree={worktree} />
					))}
				</ul>
				{archived.length > shown && (
					<Button onClick={() => setShown(shown + PAGE)}>
						Show older ones
					</Button>
				)}
			</div>
		</div>
	);
}
