// Under the diffs: the comments that wait, and sending them.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api } from "../core/api";
import { useCommands } from "../core/commands";
import { count } from "../core/format";
import { useAction } from "../core/query";
import { Button } from "../kit/Button";
import { Confirm } from "../kit/Confirm";
import { showDialog } from "../kit/Dialog";
import { Pending } from "../kit/Status";
import { toast } from "../kit/Toasts";
import { useComments } from "./comments";
import { Saved } from "./Notes";

async function send(id: string, opening = ""): Promise<void> {
	const { sent } = await api.post<{ sent: number }>(
		`/worktrees/${id}/comments/send`,
		{ text: opening.trim() || undefined },
	);

	toast(`Sent ${count(sent, "comment")} to the agent`);
}

function CommentList({ id }: { id: string }): VNode {
	const answer = useComments(id);
	const [opening, setOpening] = useState("");

	return (
		<Confirm
			title="Comments"
			verb="Send to the agent"
			work={() => send(id, opening)}
		>
			{answer.data?.map((comment) => (
				<Saved key={comment.id} id={id} comment={comment} origin />
			)) ?? <Pending what="the comments" answer={answer} />}
			<textarea
				class="field review-message"
				aria-label="About them all"
				placeholder="Anything about them all (optional)"
				onInput={({ currentTarget }) => setOpening(currentTarget.value)}
			/>
		</Confirm>
	);
}

export function CommentBar(props: { id: string; waiting: number }): VNode {
	const { busy, run } = useAction();
	const list = (): void => showDialog(<CommentList id={props.id} />);
	const sendAll = (): unknown => run(() => send(props.id));

	useCommands([
		{
			title: "List and send the comments",
			group: "Changes",
			keys: "s",
			run: list,
		},
	]);
	return (
		<div class="toolbar comment-bar">
			<Button look="quiet" icon="chat" onClick={list}>
				{count(props.waiting, "comment")}
			</Button>
			<span class="grow" />
			<Button icon="send" busy={busy} onClick={sendAll}>
				Send to the agent
			</Button>
		</div>
	);
}
