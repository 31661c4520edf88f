// What a new worktree starts from, and how many are made.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../core/query";
import type { Agent, Project } from "../core/types";
import { showDialog } from "../kit/Dialog";
import { Icon, type IconName } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { type Option, Picker } from "../kit/Picker";

const COUNTS = [1, 2, 3, 4, 6];

// With neither, it starts from the base.
export interface Origin {
	from?: string;
	carry?: boolean;
}

export interface Spread {
	count: number;
	others: string[]; // agents besides the chosen one
}

function Branches(props: {
	project: Project;
	pick(branch: string): void;
}): VNode {
	const [query, setQuery] = useState("");
	const typed = query.trim();
	const { data, error } = useQuery<{ branches: string[] }>(
		`/projects/${props.project.id}/branches`,
		{ query: typed },
	);
	const option = (name: string, icon: IconName): Option => ({
		key: name,
		run: () => props.pick(name),
		content: (
			<>
				<Icon name={icon} />
				<bdi class="clip">{name}</bdi>
			</>
		),
	});
	const found = data?.branches.map((name) => option(name, "branch")) ?? [];
	const other = data && typed && !data.branches.includes(typed);

	return (
		<Picker
			title="Start from a branch, a tag or a commit"
			query={query}
			onQuery={setQuery}
			options={other ? [...found, option(typed, "search")] : found}
			empty={
				error ?? (data ? "It has no branch yet." : "Loading the branches…")
			}
		/>
	);
}

export function OriginMenu(props: {
	project: Project;
	origin: Origin;
	pick(origin: Origin): void;
}): VNode {
	const { project, pick } = props;
	const { from, carry = false } = props.origin;

	return (
		<Menu
			label="Start"
			icon="branch"
			items={[
				{
					label: `From ${project.base}`,
					checked: !from && !carry,
					run: () => pick({}),
				},
				{
					label: "With my uncommitted work",
					hint: "A copy: your checkout keeps it too",
					checked: carry,
					run: () => pick({ carry: true }),
				},
				{
					label: "From another branch…",
					checked: !!from,
					run: () =>
						showDialog(
							<Branches project={project} pick={(from) => pick({ from })} />,
						),
				},
			]}
		>
			<bdi>
				{carry ? "With my uncommitted work" : `From ${from ?? project.base}`}
			</bdi>
		</Menu>
	);
}

export function VariantsMenu(props: {
	spread: Spread;
	agents: Agent[];
	pick(spread: Spread): void;
}): VNode {
	const { count, others } = props.spread;
	const words = (n: number): string =>
		n > 1 ? `${n} variants` : "One worktree";
	const names = props.agents
		.filter(({ id }) => others.includes(id))
		.map(({ name }) => name);

	return (
		<Menu
			label="Variants"
			icon="split"
			items={[
				...COUNTS.map((n) => ({
					label: words(n),
					hint: n === 2 ? "The same task, to keep the best" : undefined,
					checked: n === count,
					run: () => props.pick({ count: n, others: others.slice(0, n - 1) }),
				})),
				...props.agents.map(({ id, name }) => ({
					label: `Also with ${name}`,
					checked: others.includes(id),
					run: () =>
						props.pick({
							count,
							others: others.includes(id)
								? others.filter((other) => other !== id)
								: [...others, id],
						}),
				})),
			]}
		>
			{words(count)}
			{names.length > 0 && `, also with ${names.join(" and ")}`}
		</Menu>
	);
}
