// Committing, and merging the base into the worktree.

import "./review.css";

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../core/api";
import { keysOf } from "../core/commands";
import { linkTo, type View } from "../core/route";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { Confirm } from "../kit/Confirm";
import { closeDialog, showDialog } from "../kit/Dialog";
import { Exposed } from "../kit/Exposed";
import { toast } from "../kit/Toasts";

const PATHS_SHOWN = 100;

// Each leads to the file in that view.  There may be more than are given.
export function Paths(props: {
	id: string;
	view: View;
	paths: string[];
	total?: number;
}): VNode {
	const shown = props.paths.slice(0, PATHS_SHOWN);
	const more = (props.total ?? props.paths.length) - shown.length;

	return (
		<ul class="review-paths mono">
			{shown.map((path) => (
				<li>
					<a
						href={linkTo(props.id, props.view, { path })}
						onClick={closeDialog}
					>
						<Exposed text={path} />
					</a>
				</li>
			))}
			{more > 0 && <li class="muted">and {more.toLocaleString("en")} more</li>}
		</ul>
	);
}

export function MessageField(props: {
	usual: string;
	value: string;
	onChange(text: string): void;
}): VNode {
	const field = useRef<HTMLTextAreaElement>(null);

	// It may come after its dialog has opened.
	useEffect(() => {
		if (!phone.peek()) field.current?.focus();
	}, []);
	return (
		<label class="review-label">
			Commit message
			<textarea
				class="field review-message"
				ref={field}
				placeholder={props.usual}
				value={props.value}
				onInput={({ currentTarget }) => props.onChange(currentTarget.value)}
				onKeyDown={(event) =>
					keysOf(event) === "mod+enter" &&
					event.currentTarget.form?.requestSubmit()
				}
			/>
		</label>
	);
}

export function CommitDialog({ worktree }: { worktree: Worktree }): VNode {
	const [message, setMessage] = useState("");

	async function commit(): Promise<void> {
		const done = await api.post<{ made: boolean; commit: string }>(
			`/worktrees/${worktree.id}/commit`,
			{ message: message.trim() || undefined },
		);

		toast(
			done.made
				? `Committed ${done.commit.slice(0, 7)}`
				: "There was nothing to commit",
		);
	}

	return (
		<Confirm title="Commit the changes" verb="Commit" work={commit}>
			<p class="muted">
				All that is uncommitted goes on{" "}
				<bdi class="mono">{worktree.branch}</bdi>. Nothing lands yet.
			</p>
			<MessageField
				usual={worktree.title}
				value={message}
				onChange={setMessage}
			/>
		</Confirm>
	);
}

interface Synced {
	state: "current" | "merged" | "conflict";
	conflicts: string[];
	sent: boolean;
}

function Conflict({
	worktree,
	paths,
}: {
	worktree: Worktree;
	paths: string[];
}): VNode {
	return (
		<Confirm
			title="The merge stopped at conflicts"
			verb="Ask the agent to resolve them"
			work={() => sync(worktree, true)}
		>
			<p>
				Both <bdi>{worktree.base}</bdi> and this worktree changed these files.
				To resolve them yourself, edit each, and then press Commit.
			</p>
			<Paths id={worktree.id} view="files" paths={paths} />
		</Confirm>
	);
}

// With `fix`, a conflict goes to the agent.
export async function sync(worktree: Worktree, fix = false): Promise<void> {
	const { id, base } = worktree;
	const done = await api.post<Synced>(`/worktrees/${id}/sync`, { fix });

	if (done.sent) toast("The agent is resolving the conflicts");
	else if (done.state === "current") toast(`The worktree has all of ${base}`);
	else if (done.state === "merged") toast(`Merged ${base} into the worktree`);
	else showDialog(<Conflict worktree={worktree} paths={done.conflicts} />);
}
