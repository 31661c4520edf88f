// The command palette: every worktree and every command, by name.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { commands } from "../core/commands";
import { go, linkTo } from "../core/route";
import { listed, projectAt } from "../core/store";
import { Keys } from "../kit/Button";
import { type Option, Picker } from "../kit/Picker";
import { StateMark } from "./StateMark";

const SHOWN_MAX = 60;
const WORKTREES_FIRST = 5;

interface Named extends Option {
	name: string;
	more: string; // searched too
}

function places(): Named[] {
	return listed.value
		.toSorted((a, b) => b.updated - a.updated)
		.map((worktree) => ({
			key: worktree.id,
			name: worktree.title,
			more: `${projectAt(worktree.project)?.name} ${worktree.branch}`,
			run: () => go(linkTo(worktree.id)),
			content: (
				<>
					<StateMark worktree={worktree} />
					<bdi class="grow clip">{worktree.title}</bdi>
					<bdi class="muted small">{projectAt(worktree.project)?.name}</bdi>
				</>
			),
		}));
}

function deeds(): Named[] {
	return commands().map(({ title, group, keys, run }, i) => ({
		key: `command ${i}`,
		name: title,
		more: group,
		run,
		content: (
			<>
				<span class="muted small group-name">{group}</span>
				<span class="grow clip">{title}</span>
				{keys && <Keys keys={keys} />}
			</>
		),
	}));
}

function matching(query: string): Named[] {
	const wanted = query.trim().toLowerCase();
	const rank = ({ name }: Named): number =>
		Number(name.toLowerCase().startsWith(wanted)) +
		Number(name.toLowerCase().includes(wanted));

	if (wanted === "") return [...places().slice(0, WORKTREES_FIRST), ...deeds()];
	return [...places(), ...deeds()]
		.filter(({ name, more }) =>
			wanted
				.split(/\s+/)
				.every((word) => `${name} ${more}`.toLowerCase().includes(word)),
		)
		.sort((a, b) => rank(b) - rank(a));
}

export function Palette(): VNode {
	const [query, setQuery] = useState("");

	return (
		<Picker
			title="Go to a worktree, or run a command"
			query={query}
			onQuery={setQuery}
			options={matching(query).slice(0, SHOWN_MAX)}
			empty="Nothing has that name. “Search chats” looks in the messages."
		/>
	);
}
