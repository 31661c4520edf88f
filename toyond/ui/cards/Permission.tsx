// The command or the edit that an agent asks for, whole.

import type { VNode } from "preact";
import { worktrees } from "../core/store";
import type { Card } from "../core/types";
import { Exposed } from "../kit/Exposed";
import type { BodyProps } from "./kinds";

const RUNS = /^((?:\+.*\n?)+|(?:-.*\n?)+)/m;

// Files of the worktree are named from its top.  A command is left as it is.
function shortened({ text, worktree }: Card): string {
	const top = `${worktrees.value.get(worktree ?? "")?.path}/`;

	if (/^Run:$/m.test(text)) return text;
	return text.replace(/^(Write|Delete|Move|File) (.*)/gm, (line, verb, path) =>
		path.startsWith(top) ? `${verb} ${path.slice(top.length)}` : line,
	);
}

export function Permission({ card }: BodyProps): VNode {
	const text = shortened(card).trimEnd();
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
