// What a new worktree starts from, and how many are made.

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Agent } from "../core/types";
import { Menu } from "../kit/Menu";

const COUNTS = [1, 2, 3, 4, 6];

// With neither, it starts from the base.
export interface Origin {
	branch?: string;
	carry?: boolean;
}

export interface Spread {
	count: number;
	others: string[]; // agents besides the chosen one
}

export function OriginMenu(props: {
	base: string;
	origin: Origin;
	pick(origin: Origin): void;
}): VNode {
	const { base, pick } = props;
	const { branch, carry = false } = props.origin;
	const named = branch !== undefined;
	const field = useRef<HTMLInputElement>(null);

	useEffect(() => field.current?.focus(), [named]);
	return (
		<>
			<Menu
				label="Start"
				icon="branch"
				items={[
					{
						label: `From ${base}`,
						checked: !named && !carry,
						run: () => pick({}),
					},
					{
						label: "With my uncommitted work",
						hint: "A copy: your checkout keeps it too",
						checked: carry,
						run: () => pick({ carry: true }),
					},
					{
						label: "From another branch",
						checked: named,
						run: () => pick({ branch: branch ?? "" }),
					},
				]}
			>
				{carry ? "With my uncommitted work" : named ? "From" : `From ${base}`}
			</Menu>
			{named && (
				<input
					ref={field}
					class="field"
					aria-label="Branch"
					placeholder="A branch’s name"
					autocapitalize="off"
					spellcheck={false}
					value={branch}
					onInput={({ currentTarget }) =>
						pick({ branch: currentTarget.value.trim() })
					}
				/>
			)}
		</>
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
