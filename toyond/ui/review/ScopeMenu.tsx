// Choosing what is compared: all the work, one turn or one commit.

import type { VNode } from "preact";
import { useQuery } from "../core/query";
import { go, linkTo } from "../core/route";
import { version } from "../core/store";
import { type Item, Menu } from "../kit/Menu";
import type { Scope } from "./listing";

const LISTED_MAX = 50;

interface Checkpoint {
	name: string;
	before: "turn" | "rewind";
}

interface Commit {
	commit: string;
	subject: string;
}

function nameOf({ turn, of }: Scope): string {
	if (turn) return `Turn ${turn}`;
	return of ? `Commit ${of.slice(0, 7)}` : "All changes";
}

export function ScopeMenu({ id, scope }: { id: string; scope: Scope }): VNode {
	const fresh = version("changes", id);
	const path = `/worktrees/${id}`;
	const checkpoints = useQuery<Checkpoint[]>(`${path}/checkpoints`, {}, fresh);
	const commits = useQuery<Commit[]>(
		`${path}/commits`,
		{ limit: LISTED_MAX },
		fresh,
	);
	const turns = (checkpoints.data ?? [])
		.filter(({ before }) => before === "turn")
		.sort((a, b) => Number(b.name) - Number(a.name))
		.slice(0, LISTED_MAX);

	const item = (choice: Scope, hint?: string): Item => ({
		label: nameOf(choice),
		hint,
		checked: nameOf(choice) === nameOf(scope),
		run: () => go(linkTo(id, "changes", choice)),
	});

	return (
		<Menu
			label="Compare"
			items={[
				item({}),
				...turns.map(({ name }) => item({ turn: name })),
				...(commits.data ?? []).map((one) =>
					item({ of: one.commit }, one.subject),
				),
			]}
		>
			{nameOf(scope)}
		</Menu>
	);
}
