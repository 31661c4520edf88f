// What a landing would do, in words.

import type { VNode } from "preact";
import { count } from "../core/format";
import { Icon } from "../kit/Icon";
import { Notice } from "../kit/Status";
import { Paths } from "./Branch";

const ADDED_OPEN_MAX = 5;

export interface Plan {
	commit: string;
	changed: boolean;
	base: string;
	route: "merge" | "push" | "pr";
	method: "merge" | "squash" | "rebase";
	check: string | null;
	files: number;
	callouts: string[];
	conflicts: string[];
	merging: boolean;
	added: string[];
	addedCount: number;
}

const METHODS = {
	merge: "merged, with their commits as they are",
	squash: "squashed into one commit",
	rebase: "rebased, commit by commit",
};

function Route({ plan }: { plan: Plan }): VNode {
	const base = <bdi class="mono">{plan.base}</bdi>;

	return {
		merge: <span>{base} moves on this machine. Nothing is pushed.</span>,
		push: <span>{base} is pushed to its remote, and moves here too.</span>,
		pr: <span>The branch is pushed, with a pull request against {base}.</span>,
	}[plan.route];
}

export function LandPlan({ id, plan }: { id: string; plan: Plan }): VNode {
	return (
		<>
			<ol class="land-steps">
				<li>
					<Icon name="branch" />
					<span>
						The changes to {count(plan.files, "file")} are{" "}
						{METHODS[plan.method]}.
					</span>
				</li>
				<li>
					<Icon name={plan.check ? "done" : "circle"} />
					{plan.check ? (
						<span>
							<bdi class="mono">{plan.check}</bdi> must pass in a fresh
							checkout.
						</span>
					) : (
						<span>The project has no check, so nothing is tested.</span>
					)}
				</li>
				<li>
					<Icon name="land" />
					<Route plan={plan} />
				</li>
			</ol>
			{plan.callouts.length > 0 && (
				<Notice tone="amber">
					Look closely at these. They can change what agents or your tools do.
					<Paths id={id} view="changes" paths={plan.callouts} />
				</Notice>
			)}
			{plan.addedCount > 0 && (
				<details open={plan.addedCount <= ADDED_OPEN_MAX}>
					<summary>{count(plan.addedCount, "new file")}</summary>
					<Paths
						id={id}
						view="changes"
						paths={plan.added}
						total={plan.addedCount}
					/>
				</details>
			)}
		</>
	);
}
