// The command or the edit that an agent asks for, whole.

import type { VNode } from "preact";
import { Exposed } from "../kit/Exposed";
import type { BodyProps } from "./kinds";

const RUNS = /^((?:\+.*\n?)+|(?:-.*\n?)+)/m;

export function Permission({ card }: BodyProps): VNode {
	const text = card.text.trimEnd();
	const edits = text.search(/^File /m);
	const [before, diff] =
		edits < 0 ? [text, ""] : [text.slice(0, edits), text.slice(edits)];

	return (
		<pre class="request">
			<Exposed text={before} />
			{diff.split(RUNS).map((part, i) => (
				<span
					class={
						i % 2 === 0 ? "" : part[0] === "+" ? "lines green" : "lines red"
					}
				>
					<Exposed text={part} />
				</span>
			))}
		</pre>
	);
}
