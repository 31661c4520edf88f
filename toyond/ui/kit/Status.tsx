// What stands where there is nothing else to show, and short remarks.

import type { ComponentChildren, VNode } from "preact";
import { compact } from "../core/format";
import type { Answer } from "../core/query";
import { Button } from "./Button";
import { Icon, type IconName, Spinner } from "./Icon";

// The children say what to do next.
export function Empty(props: {
	icon: IconName;
	title: string;
	action?: ComponentChildren;
	children?: ComponentChildren;
}): VNode {
	return (
		<div class="empty">
			<Icon name={props.icon} />
			<h2>{props.title}</h2>
			{props.children && <p class="muted">{props.children}</p>}
			{props.action && <div class="row">{props.action}</div>}
		</div>
	);
}

// It fades in late, so that a quick answer shows nothing.
export function Loading({ what }: { what: string }): VNode {
	return (
		<div class="empty loading muted" role="status">
			<Spinner />
			Loading {what}…
		</div>
	);
}

// For an answer that has no data yet.
export function Pending(props: {
	what: string;
	answer: Answer<unknown>;
}): VNode {
	const { error, retry } = props.answer;

	if (error === undefined) return <Loading what={props.what} />;
	return (
		<Empty
			icon="alert"
			title={`Could not load ${props.what}`}
			action={<Button onClick={retry}>Try again</Button>}
		>
			{error}
		</Empty>
	);
}

const TONES = {
	red: "failed",
	amber: "alert",
	green: "done",
	blue: "info",
} as const;

export function Notice(props: {
	tone: keyof typeof TONES;
	action?: ComponentChildren;
	children: ComponentChildren;
}): VNode {
	return (
		<div
			class={`notice ${props.tone}`}
			role={props.tone === "red" ? "alert" : "status"}
		>
			<Icon name={TONES[props.tone]} />
			<div class="grow">{props.children}</div>
			{props.action}
		</div>
	);
}

export function Tally(props: { added: number; removed: number }): VNode {
	return (
		<span class="tally">
			<span class="green">+{compact(props.added)}</span>{" "}
			<span class="red">−{compact(props.removed)}</span>
		</span>
	);
}
