// Searching every chat, archived ones too.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../core/query";
import { go, linkTo } from "../core/route";
import { projectAt } from "../core/store";
import type { Worktree } from "../core/types";
import { type Option, Picker } from "../kit/Picker";
import { StateMark } from "./StateMark";

interface Found extends Worktree {
	matches: { seq: number; type: string; text: string }[];
}

function Marked({ text, query }: { text: string; query: string }): VNode {
	const at = text.toLowerCase().indexOf(query.toLowerCase());

	if (at < 0) return <bdi>{text}</bdi>;
	return (
		<bdi>
			{text.slice(0, at)}
			<mark>{text.slice(at, at + query.length)}</mark>
			{text.slice(at + query.length)}
		</bdi>
	);
}

function optionsOf(found: Found, query: string): Option[] {
	const { id, title, project, matches } = found;

	return (matches.length > 0 ? matches : [undefined]).map((match, i) => ({
		key: `${id} ${i}`,
		run: () => go(linkTo(id, "chat", { seq: match?.seq })),
		content: (
			<>
				<StateMark worktree={found} />
				<span class="grow">
					<Marked text={match?.text ?? title} query={query} />
					<bdi class="hint clip">
						{projectAt(project)?.name}
						{match && ` · ${title}`}
					</bdi>
				</span>
			</>
		),
	}));
}

export function Search(): VNode {
	const [query, setQuery] = useState("");
	const wanted = query.trim();
	const { data, error } = useQuery<Found[]>(wanted ? "/search" : null, {
		query: wanted,
	});

	return (
		<Picker
			title="Search chats"
			query={query}
			onQuery={setQuery}
			options={data?.flatMap((found) => optionsOf(found, wanted)) ?? []}
			empty={
				error ??
				(wanted === ""
					? "Type to search every chat, archived ones too."
					: data
						? "No chat has that text. Try fewer words."
						: "Searching…")
			}
		/>
	);
}
