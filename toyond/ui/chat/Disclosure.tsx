// A row of one line, which opens to show the rest.

import type { ComponentChildren, VNode } from "preact";
import { lessColours } from "../core/format";
import { Icon, type IconName, Spinner } from "../kit/Icon";
import type { Folded } from "./fold";

export function Disclosure(props: {
	of: Folded;
	icon: IconName | "busy";
	tone?: "red" | "green" | "amber" | false;
	title: ComponentChildren;
	aside?: ComponentChildren;
	children: () => ComponentChildren;
}): VNode {
	const { icon, tone } = props;
	const { open } = props.of;

	return (
		<div class="disclosure">
			<button
				type="button"
				class="row"
				aria-expanded={open.value}
				onClick={() => {
					open.value = !open.value;
				}}
			>
				{icon === "busy" ? (
					<Spinner />
				) : (
					<Icon name={icon} class={tone || ""} />
				)}
				<span class="clip">{props.title}</span>
				{props.aside}
				<Icon name={open.value ? "down" : "right"} class="twist" />
			</button>
			{open.value && <div class="disclosed">{props.children()}</div>}
		</div>
	);
}

// What a program printed, less its colours and the fence that an agent adds.
export function Output({ text }: { text: string }): VNode {
	const plain = lessColours(text).trimEnd();
	const fenced = /^(`{3,})\w*\n([\s\S]*)\n\1$/.exec(plain);

	return (
		// biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
		<pre class="printed" tabIndex={0}>
			{fenced?.[2] ?? plain}
		</pre>
	);
}
