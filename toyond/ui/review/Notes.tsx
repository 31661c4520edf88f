// Comments, as they are shown and written.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../core/api";
import { keysOf } from "../core/commands";
import { useAction } from "../core/query";
import { Button, Keys } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { Notice } from "../kit/Status";
import {
	type Comment,
	dropDraft,
	keyOf,
	type Note,
	type Spot,
	textOf,
	writing,
} from "./comments";

export function Origin({ spot }: { spot: Spot }): VNode {
	return (
		<div class="remark-origin muted">
			<bdi class="small">
				<Exposed text={spot.path} />:{spot.line}
				{spot.old && " (before the change)"}
			</bdi>
			{spot.quote && (
				<code class="clip">
					<Exposed text={spot.quote.trim()} />
				</code>
			)}
		</div>
	);
}

export function Saved(props: {
	id: string;
	comment: Comment;
	origin?: boolean;
}): VNode {
	const { id, comment } = props;
	const { busy, run } = useAction();

	return (
		<div class="remark saved">
			<Icon name="chat" />
			<div class="grow">
				{props.origin && <Origin spot={comment} />}
				<p>{comment.text}</p>
			</div>
			<Button
				icon="trash"
				label="Delete the comment"
				busy={busy}
				onClick={() =>
					run(() => api.delete(`/worktrees/${id}/comments/${comment.id}`))
				}
			/>
		</div>
	);
}

// The box is drawn anew if its line moves far, and then takes the focus back.
function useFocus(key: string): { current: HTMLTextAreaElement | null } {
	const box = useRef<HTMLTextAreaElement>(null);

	useLayoutEffect(() => {
		if (writing.key !== key) return;
		writing.key = "";
		box.current?.focus();
	});
	useLayoutEffect(() => {
		const element = box.current;

		return () => {
			if (document.activeElement === element) writing.key = key;
		};
	}, []);
	return box;
}

// `now` is where its line has got to, unless that is gone.
function Composer(props: { id: string; draft: Spot; now?: Spot }): VNode {
	const { id, draft, now } = props;
	const { busy, error, run } = useAction("inline");
	const text = textOf(id, draft);
	const box = useFocus(keyOf(draft));
	const empty = text.value.trim() === "";

	function close(): void {
		const row = box.current?.closest(".remarks")?.previousElementSibling;

		[...(row?.querySelectorAll("button") ?? [])].at(-1)?.focus();
		dropDraft(id, draft);
	}

	async function add(): Promise<void> {
		const comment = { ...(now ?? draft), text: text.peek() };

		if (await run(() => api.post(`/worktrees/${id}/comments`, comment)))
			close();
	}

	function onKeyDown(event: KeyboardEvent): void {
		if (keysOf(event) === "mod+enter" && !empty) add();
		else if (event.key === "Escape" && empty) close();
		else return;
		event.preventDefault();
	}

	return (
		<div class="remark draft">
			{!now && <Origin spot={draft} />}
			<textarea
				ref={box}
				class="field"
				aria-label="Comment"
				placeholder="What should change here?"
				value={text.value}
				onInput={({ currentTarget }) => {
					text.value = currentTarget.value;
				}}
				onKeyDown={onKeyDown}
			/>
			{error && <Notice tone="red">{error}</Notice>}
			<div class="row">
				<Button look="quiet" onClick={close}>
					Cancel
				</Button>
				<Button busy={busy} disabled={empty} onClick={add}>
					Add comment <Keys keys="mod+enter" />
				</Button>
			</div>
		</div>
	);
}

export function Notes(props: { id: string; notes: Note[]; now?: Spot }): VNode {
	const { id, now } = props;

	return (
		<div class="remarks">
			{props.notes.map((note) =>
				"id" in note ? (
					<Saved key={keyOf(note)} id={id} comment={note} origin={!now} />
				) : (
					<Composer key={keyOf(note)} id={id} draft={note} now={now} />
				),
			)}
		</div>
	);
}
