// Where the user writes, to a worktree's agent or for a project's next worktree.

import "./box.css";

import type { Signal } from "@preact/signals";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Cards } from "../cards/Cards";
import { keysOf, useCommands } from "../core/commands";
import { type Draft, draftOf, focusWanted } from "../core/draft";
import { useAction } from "../core/query";
import { phone } from "../core/screen";
import type { Card } from "../core/types";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Status";
import { Chips, useUploads } from "./Chips";
import { useCompletion } from "./Completion";
import type { Offers } from "./offers";
import { isEmpty, type Outgoing, outgoing, remainder } from "./outgoing";

interface Props {
	draft: string; // as for draftOf
	cards: Card[];
	placeholder: string;
	files: string; // the API's path to the worktree or project whose files are completed
	offers: Offers;
	send(message: Outgoing, steer: boolean): Promise<unknown>;
	// During a turn.  `escape` is whether that key stops it.
	turn?: { stop(): void; stopping: boolean; escape: boolean };
	above?: ComponentChildren;
	children: ComponentChildren; // the settings beside the prompt
}

type Field = RefObject<HTMLTextAreaElement | null>;

// On a phone the keyboard would cover the chat, so it is not taken unasked.
function useFocus(field: Field): void {
	const first = useRef(focusWanted.peek()).current;
	const wanted = focusWanted.value;

	useEffect(() => {
		const elsewhere = document.activeElement?.closest(".stage, dialog");

		if (wanted !== first || (!phone.peek() && !elsewhere))
			field.current?.focus();
	}, [wanted]);
}

// A spreadsheet's cells come as text and as a picture of it.
function attachPasted(
	event: ClipboardEvent,
	attach: (files: File[]) => void,
): void {
	const { files = [], types = [] } = event.clipboardData ?? {};
	const rich = types.includes("text/html") && types.includes("text/plain");

	if (files.length === 0 || rich) return;
	event.preventDefault();
	attach([...files]);
}

function Prompt(props: {
	box: Props;
	draft: Signal<Draft>;
	field: Field;
	send(steer: boolean): void;
	attach(files: File[]): void;
}): VNode {
	const { box, draft, field } = props;
	const { text } = draft.value;
	const [caret, setCaret] = useState(0);
	const locate = (): void => setCaret(field.current?.selectionStart ?? 0);

	function changed(): void {
		draft.value = { ...draft.value, text: field.current?.value ?? "" };
		locate();
	}

	const completion = useCompletion(
		text.slice(0, caret),
		box,
		(length, word) => {
			field.current?.setRangeText(word, caret - length, caret, "end");
			changed();
		},
	);

	function onKeyDown(event: KeyboardEvent): void {
		const keys = keysOf(event);

		// Safari ends the composition before the key that ends it.
		if (event.isComposing || event.keyCode === 229) return;
		if (completion.press(event)) event.preventDefault();
		else if (keys === "escape" && box.turn?.escape) box.turn.stop();
		else if (keys === "enter" && !phone.value) {
			event.preventDefault();
			// It may be held down from answering a card, which leads here.
			if (!event.repeat) props.send(false);
		} else if (keys === "mod+enter" && !isEmpty(draft.value)) {
			event.preventDefault();
			props.send(!!box.turn);
		}
	}

	useLayoutEffect(() => {
		field.current?.setSelectionRange(text.length, text.length);
	}, []);
	return (
		<div class="prompt">
			{completion.list}
			<div class="sizer" data-text={text.slice(0, 4000)}>
				<textarea
					ref={field}
					rows={1}
					aria-label="Message"
					aria-autocomplete="list"
					aria-controls={completion.list ? "completions" : undefined}
					aria-activedescendant={completion.active}
					placeholder={box.placeholder}
					value={text}
					onInput={changed}
					onKeyUp={locate}
					onClick={locate}
					onKeyDown={onKeyDown}
					onPaste={(event) => attachPasted(event, props.attach)}
				/>
			</div>
		</div>
	);
}

// A file may be dropped anywhere, or a near miss would open it in this tab.
function useDrop(attach: (files: File[]) => void): boolean {
	const [over, setOver] = useState(false);

	useEffect(() => {
		const stop = new AbortController();
		const listener = (event: DragEvent): void => {
			if (!event.dataTransfer?.types.includes("Files")) return;
			event.preventDefault();
			setOver(event.type === "dragover");
			if (event.type === "drop") attach([...event.dataTransfer.files]);
		};

		for (const type of ["dragover", "dragleave", "drop"] as const)
			addEventListener(type, listener, { signal: stop.signal });
		return () => stop.abort();
	}, []);
	return over;
}

function AttachButton({ attach }: { attach(files: File[]): void }): VNode {
	const input = useRef<HTMLInputElement>(null);
	const run = (): void => input.current?.click();

	useCommands([{ title: "Attach files", group: "Chat", run }]);
	return (
		<>
			<Button icon="attach" label="Attach files" onClick={run} />
			<input
				ref={input}
				type="file"
				multiple
				hidden
				onChange={({ currentTarget }) => {
					attach([...(currentTarget.files ?? [])]);
					currentTarget.value = "";
				}}
			/>
		</>
	);
}

function SendButtons(props: {
	turn: Props["turn"];
	empty: boolean;
	held: boolean; // there is nothing to send yet
	busy: boolean;
	send(steer: boolean): void;
}): VNode {
	const { turn, empty, held, busy, send } = props;

	return (
		<>
			{turn && (
				<Button
					look="plain"
					icon="stop"
					label="Stop"
					keys={turn.escape ? "escape" : undefined}
					busy={turn.stopping}
					onClick={turn.stop}
				/>
			)}
			{turn && !empty && (
				<Button
					label="Give it to the agent within this turn"
					keys="mod+enter"
					disabled={held}
					onClick={() => send(true)}
				>
					Steer
				</Button>
			)}
			{(!turn || !empty) && (
				<Button
					look="primary"
					icon={turn ? undefined : "send"}
					label={turn ? "Send it when this turn ends" : "Send"}
					keys="enter"
					busy={busy}
					disabled={held}
					onClick={() => send(false)}
				>
					{turn && "Queue"}
				</Button>
			)}
		</>
	);
}

export function MessageBox(props: Props): VNode {
	const draft = draftOf(props.draft);
	const field = useRef<HTMLTextAreaElement>(null);
	const uploads = useUploads(draft);
	const over = useDrop(uploads.add);
	const { busy, error, run } = useAction("inline");
	const empty = isEmpty(draft.value);
	const held = empty || uploads.pending.value.length > 0;

	// The draft stays until the daemon has the message on its disk.
	function send(steer: boolean): void {
		const sent = draft.value;

		if (isEmpty(sent) || uploads.pending.value.length > 0) return;
		if (!phone.value) field.current?.focus();
		run(async () => {
			await props.send(outgoing(sent), steer);
			draft.value = remainder(draft.value, sent);
		});
	}

	useFocus(field);
	return (
		<div class={`message-box ${over ? "dropping" : ""}`}>
			<Cards cards={props.cards} />
			{props.above}
			{error && !empty && (
				<Notice tone="red">{`Not sent, and kept here. ${error}`}</Notice>
			)}
			<Chips draft={draft} uploads={uploads} />
			<Prompt
				box={props}
				draft={draft}
				field={field}
				send={send}
				attach={uploads.add}
			/>
			<div class="controls">
				<div class="settings">{props.children}</div>
				<div class="row sending">
					<AttachButton attach={uploads.add} />
					<SendButtons
						turn={props.turn}
						empty={empty}
						held={held}
						busy={busy}
						send={send}
					/>
				</div>
			</div>
		</div>
	);
}
