// A worktree's pull request.

import "./review.css";

import type { ComponentChildren, VNode } from "preact";
import { useQuery } from "../core/query";
import type { PullRequest } from "../core/types";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";

function toneOf(state: string | null): string {
	if (/^(success|approved|merged|open)$/.test(state ?? "")) return "green";
	return /fail|error|timed|closed|changes_/.test(state ?? "") ? "red" : "";
}

function State({ state }: { state: string | null }): VNode | null {
	return state ? (
		<span class={`badge ${toneOf(state)}`}>{state.replaceAll("_", " ")}</span>
	) : null;
}

// Whoever reports a check chooses its address.
function Outside(props: {
	url: string | null;
	children: ComponentChildren;
}): VNode {
	return /^https?:\/\//.test(props.url ?? "") ? (
		<a class="link" href={props.url ?? ""} target="_blank" rel="noreferrer">
			{props.children}
		</a>
	) : (
		<span>{props.children}</span>
	);
}

export function PullState({ pull }: { pull: PullRequest }): VNode {
	return (
		<>
			<div class="row">
				<span class="grow">
					<Outside url={pull.url}>{pull.url}</Outside>
				</span>
				<State state={pull.draft ? "draft" : pull.state} />
				<State state={pull.review} />
			</div>
			{pull.checks.length === 0 && (
				<p class="muted">No check has reported yet.</p>
			)}
			{pull.checks.map(({ name, state, url }) => (
				<div class="row">
					<bdi class="grow">
						<Outside url={url}>{name}</Outside>
					</bdi>
					<State state={state} />
				</div>
			))}
		</>
	);
}

// Toyon asks GitHub only when this opens, and on request.
export function PullDialog({
	id,
	last,
}: {
	id: string;
	last: PullRequest;
}): VNode {
	const {
		data = last,
		error,
		retry,
	} = useQuery<PullRequest>(`/worktrees/${id}/pr`);

	return (
		<Dialog
			title="The pull request"
			footer={
				<Button icon="reload" onClick={retry}>
					Refresh
				</Button>
			}
		>
			<PullState pull={data} />
			{error && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}
