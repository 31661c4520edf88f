// One row of a chat, of whichever kind.

import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Code } from "../code/Code";
import { explain } from "../core/api";
import { Exposed } from "../kit/Exposed";
import { Icon, type IconName } from "../kit/Icon";
import { useChat } from "./context";
import { Disclosure, Output } from "./Disclosure";
import type * as E from "./events";
import type { Plain, Row, Run, Speech } from "./fold";
import { Markdown } from "./Markdown";
import { relative } from "./paths";
import { Refusal } from "./Refusal";
import { Sent } from "./Sent";
import { Streamed } from "./Streamed";
import { Tools } from "./Tools";
import { TurnEnd } from "./TurnEnd";

const GLIMPSE_PIECES = 40;

const CARDS = {
	permission: "Permission",
	plan: "Plan",
	question: "Question",
	handoff: "Handoff",
	settings: "Settings",
	signin: "Sign-in",
};

const ANSWERS = new Map([
	["allow", "Allowed"],
	["deny", "Denied"],
	["approve", "Approved"],
	["decline", "Declined"],
	["auto", "Approved, in auto"],
	["ask", "Approved, in ask"],
	["revise", "Sent back"],
	["reply", "Answered"],
	["skip", "Skipped"],
	["retry", "Tried again"],
]);

// Its start on one line, less the marks of Markdown.
function glimpse(text: string): string {
	return text.slice(0, 300).replace(/^#+ |\*\*|`/gm, "");
}

function Start({ event }: { event: E.Start }): VNode | null {
	const { log } = useChat();
	const message = log.messages.at(event.message).value;
	const steered = event.type === "steered";

	useEffect(() => {
		if (!message) log.reach(event.message);
	}, []);
	if (message?.type !== "user") return null;
	return (
		<Sent
			message={message}
			state={steered ? "Sent into the turn" : undefined}
		/>
	);
}

function Thought({ row }: { row: Speech }): VNode {
	const first = row.pieces.slice(0, Math.min(row.count.value, GLIMPSE_PIECES));

	return (
		<Disclosure
			of={row}
			icon="thought"
			title={
				<>
					Thought <bdi class="glimpse">{glimpse(first.join(""))}</bdi>
				</>
			}
		>
			{() => (
				<div class="muted">
					<Streamed speech={row} />
				</div>
			)}
		</Disclosure>
	);
}

function Todo({ row }: { row: Plain<E.Todo> }): VNode {
	const { items } = row.event;
	const done = items.filter(({ status }) => status === "completed");
	const look = (status: string): [IconName, string] =>
		status === "completed"
			? ["done", "Done"]
			: status === "in_progress"
				? ["forward", "Under way"]
				: ["circle", "To do"];

	return (
		<Disclosure
			of={row}
			icon="plan"
			title={`To do: ${done.length} of ${items.length} done`}
		>
			{() => (
				<ul class="todo">
					{items.map(({ text, status }) => (
						<li data-status={status}>
							<Icon name={look(status)[0]} />
							<span class="unseen">{look(status)[1]}: </span>
							<bdi>{text}</bdi>
						</li>
					))}
				</ul>
			)}
		</Disclosure>
	);
}

function Check({ row }: { row: Plain<E.Checked> }): VNode {
	const { state, command, code, output } = row.event;
	const passed = state === "passed";

	return (
		<Disclosure
			of={row}
			icon={passed ? "done" : "failed"}
			tone={passed ? "green" : "red"}
			title={
				<>
					Check {state} <bdi class="mono glimpse">{command}</bdi>
				</>
			}
			aside={!passed && <span class="badge red">Exit {code}</span>}
		>
			{() => (
				<div class="framed">
					<Code text={command} language="sh" />
					{output && <Output text={output} />}
				</div>
			)}
		</Disclosure>
	);
}

// While it waits, it is answered in the message box.
function PastCard({ row }: { row: Plain<E.Asked> }): VNode {
	const { card, kind, text } = row.event;
	const { log, path } = useChat();
	const answer = log.answers.at(card).value;
	const option = answer?.option;
	const verdict = option
		? (ANSWERS.get(option) ?? option)
		: answer
			? "Withdrawn"
			: "Waiting";

	return (
		<>
			<Disclosure
				of={row}
				icon="question"
				tone={!answer && "amber"}
				title={
					<>
						{CARDS[kind]}{" "}
						<bdi class="glimpse">
							<Exposed text={glimpse(relative(text, path))} />
						</bdi>
					</>
				}
				aside={
					<bdi class={`badge clip ${answer ? "" : "amber"}`}>{verdict}</bdi>
				}
			>
				{() =>
					kind === "plan" ? (
						<Markdown text={text} exposed />
					) : (
						<pre class="framed asked">
							<Exposed text={text} />
						</pre>
					)
				}
			</Disclosure>
			{answer?.text && (option || row.open.value) && (
				<p class="answered">{answer.text}</p>
			)}
		</>
	);
}

// Such as that the files were rewound.
function Told({ row }: { row: Plain<E.Context> }): VNode {
	const { text } = row.event;

	return (
		<Disclosure
			of={row}
			icon="info"
			title={
				<>
					Note to the agent <bdi class="glimpse">{glimpse(text)}</bdi>
				</>
			}
		>
			{() => <p class="remark muted">{text}</p>}
		</Disclosure>
	);
}

function Remark({ event }: { event: E.Remark }): VNode {
	const failed = event.type === "error";

	return (
		<div class={`remark ${failed ? "red" : "muted"}`}>
			<Icon name={failed ? "failed" : "info"} />
			<p class="grow">
				{event.type === "mode"
					? `The mode is now ${event.mode}.`
					: explain(event.text)}
			</p>
		</div>
	);
}

export function contentOf(row: Row): ComponentChildren {
	const { event, open } = row;

	switch (event.type) {
		case "turn_start":
		case "steered":
			return <Start event={event} />;
		case "agent":
			return <Streamed speech={row as Speech} />;
		case "thought":
			return <Thought row={row as Speech} />;
		case "tool":
			return <Tools run={row as Run} />;
		case "todo":
			return <Todo row={{ event, open }} />;
		case "check":
			return <Check row={{ event, open }} />;
		case "card":
			return <PastCard row={{ event, open }} />;
		case "context":
			return <Told row={{ event, open }} />;
		case "refusal":
			return <Refusal event={event} />;
		case "turn_end":
			return <TurnEnd event={event} />;
		default:
			return <Remark event={event} />;
	}
}
