// The lines of a worktree's files that have some text.

import type { VNode } from "preact";
import { count } from "../core/format";
import { useQuery } from "../core/query";
import { go, linkTo } from "../core/route";
import { version } from "../core/store";
import { Exposed } from "../kit/Exposed";
import { Pending } from "../kit/Status";
import { PathName } from "./PathName";

const BEFORE = 14;
const AFTER = 120;

interface Match {
	path: string;
	line: number;
	text: string;
}

function Excerpt({ text, query }: { text: string; query: string }): VNode {
	const at = text.toLowerCase().indexOf(query.toLowerCase());
	const [start, end] = at < 0 ? [0, 0] : [at, at + query.length];
	const before = text.slice(0, start).trimStart();

	return (
		<code class="clip">
			{before.length > BEFORE && "…"}
			<Exposed text={before.slice(-BEFORE)} />
			<mark>{text.slice(start, end)}</mark>
			<Exposed text={text.slice(end, end + AFTER).trimEnd()} />
		</code>
	);
}

export function Matches({ id, query }: { id: string; query: string }): VNode {
	const answer = useQuery<{ matches: Match[]; more: boolean }>(
		`/worktrees/${id}/grep`,
		{ query },
		version("changes", id),
	);
	if (!answer.data) return <Pending what="the matches" answer={answer} />;

	const { matches, more } = answer.data;

	return (
		<section class="scroll matches" aria-label="Matches">
			<p class="muted small" role="status">
				{matches.length === 0
					? "No file has that text. Ignored files are not searched."
					: count(matches.length, "line")}
				{more && ", and more. Type more to narrow it."}
			</p>
			{matches.map(({ path, line, text }, i) => (
				<>
					{path !== matches[i - 1]?.path && (
						<h2 title={path}>
							<PathName path={path} />
						</h2>
					)}
					<button
						type="button"
						class="item"
						onClick={() => go(linkTo(id, "files", { path, line }))}
					>
						<span class="muted small">{line}</span>
						<Excerpt text={text} query={query} />
					</button>
				</>
			))}
		</section>
	);
}

// The up and down arrows move between the search field and the matches.
export function stepMatches(event: KeyboardEvent): void {
	const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
	if (!step || event.altKey || event.defaultPrevented) return;

	const side = event.currentTarget as HTMLElement;
	const all = [
		...side.querySelectorAll<HTMLElement>("input, .tree, .matches button"),
	];

	event.preventDefault();
	all[all.indexOf(event.target as HTMLElement) + step]?.focus();
}
