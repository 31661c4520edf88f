// The Variants view: worktrees that had the same task, side by side.  It takes
// the chat's room too, as that is only one variant's.

import "./variants.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../core/format";
import { remembered } from "../core/remember";
import { linkTo } from "../core/route";
import { agentName, worktrees } from "../core/store";
import type { Worktree } from "../core/types";
import { Button, Segmented } from "../kit/Button";
import { Empty, Pending, Tally } from "../kit/Status";
import { Frame } from "../preview/Frame";
import { FileDiffs } from "../review/FileDiffs";
import { useListing } from "../review/listing";
import { CheckButton, showLand } from "../review/ReviewActions";
import { newReader } from "../review/reader";
import { StateMark, standing } from "../shell/StateMark";

type Side = "previews" | "diffs";

const chosen = remembered<Side>("variants", "previews");

function Diffs({ worktree }: { worktree: Worktree }): VNode {
	const answer = useListing(worktree.id);
	const [reader] = useState(() => newReader(worktree));

	if (!answer.data) return <Pending what="the changes" answer={answer} />;
	if (answer.data.total === 0)
		return (
			<Empty icon="changes" title="No changes">
				Open this variant to see what its agent says.
			</Empty>
		);
	return <FileDiffs reader={reader} listing={answer.data} split={false} />;
}

function Variant(props: {
	worktree: Worktree;
	number: number;
	side: Side;
}): VNode {
	const { worktree, number } = props;
	const { id, agent, model, changes, check, comments } = worktree;

	return (
		<section class="pane variant" aria-label={`Variant ${number}`}>
			<header>
				<div class="row">
					<StateMark worktree={worktree} />
					<h2 class="grow clip">
						<a href={linkTo(id, "chat")} title="Open its chat">
							{number}. <bdi>{agentName(agent)}</bdi>{" "}
							{model && <bdi class="muted">{model}</bdi>}
						</a>
					</h2>
					{check && <CheckButton id={id} check={check} terse />}
					<Button
						icon="land"
						busy={worktree.landing !== null}
						onClick={() => showLand(worktree)}
					>
						Land this
					</Button>
				</div>
				<div class="row muted small variant-figures">
					<span>{standing(worktree).label}</span>
					{changes && <span>{count(changes.files, "file")}</span>}
					{changes && changes.files > 0 && <Tally {...changes} />}
					{comments > 0 && (
						<a class="link" href={linkTo(id, "changes")}>
							{count(comments, "comment")} to send
						</a>
					)}
				</div>
			</header>
			{props.side === "previews" ? (
				<Frame worktree={worktree} />
			) : (
				<Diffs worktree={worktree} />
			)}
		</section>
	);
}

export function Variants({ worktree }: { worktree: Worktree }): VNode {
	const all = [...worktrees.value.values()]
		.filter(
			({ group, state }) => group === worktree.group && state !== "archived",
		)
		.sort((a, b) => a.created - b.created);
	const previewed = all.some(({ preview }) => preview !== null);

	return (
		<div class="pane">
			<div class="toolbar">
				<span class="grow clip muted variants-title">
					{all.length > 1
						? `${all.length} variants. Land the best one.`
						: "The other variants are archived or deleted."}
				</span>
				{previewed && (
					<Segmented
						label="Compare"
						value={chosen.value}
						choices={[
							{ value: "previews", label: "Previews" },
							{ value: "diffs", label: "Diffs" },
						]}
						onChange={(side) => {
							chosen.value = side;
						}}
					/>
				)}
			</div>
			<div class="variants">
				{all.map((one, i) => (
					<Variant
						key={one.id}
						worktree={one}
						number={i + 1}
						side={previewed ? chosen.value : "diffs"}
					/>
				))}
			</div>
		</div>
	);
}
