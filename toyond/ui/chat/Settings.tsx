// The choices beside the prompt: the mode, the model and the effort.

import type { VNode } from "preact";
import { useCommands } from "../core/commands";
import { forbiddenBy } from "../core/store";
import type { Mode } from "../core/types";
import type { IconName } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import type { Offer } from "./offers";

const MODES: Record<Mode, [label: string, icon: IconName, hint: string]> = {
	auto: ["Auto", "walls", "Works freely inside the walls"],
	ask: ["Ask", "question", "Asks before each edit and command"],
	plan: ["Plan", "plan", "Only reads, and proposes a plan"],
};

export function ModeMenu(props: { mode: Mode; pick(mode: Mode): void }): VNode {
	const [label, icon] = MODES[props.mode];
	const items = Object.entries(MODES).map(([mode, [label, icon, hint]]) => {
		const file = mode === "auto" && forbiddenBy("autoMode");

		return {
			label,
			icon,
			hint: file ? `Turned off by ${file}` : hint,
			disabled: !!file,
			checked: mode === props.mode,
			run: () => props.pick(mode as Mode),
		};
	});

	useCommands(
		items.map(
			({ label, disabled, run }) =>
				!disabled && { title: `${label} mode`, group: "Chat", run },
		),
	);
	return (
		<span class="mode-menu">
			<Menu label="Mode" icon={icon} items={items}>
				{label}
			</Menu>
		</span>
	);
}

// An agent tells its choices only once it has run.
export function OfferMenu(props: {
	label: string;
	agent?: string; // shown before the choice
	offer: Offer | undefined;
	value: string | null | undefined;
	usual?: string; // names the choice of leaving it to the agent
	pick(value: string | undefined): void;
}): VNode | null {
	const { label, usual, value } = props;
	const choices = props.offer?.choices ?? [];
	const chosen = choices.find((choice) => choice.value === value);

	// "Default" alone would not say of what.
	const name = value === "default" ? "" : (chosen?.name ?? value);
	const words = [props.agent, name].filter(Boolean).join(" · ");

	if (choices.length === 0)
		return words ? <bdi class="clip muted fixed">{words}</bdi> : null;
	return (
		<Menu
			label={label}
			items={[
				!!usual && {
					label: usual,
					checked: !value,
					run: () => props.pick(undefined),
				},
				...choices.map((choice) => ({
					label: choice.name ?? choice.value,
					checked: choice === chosen,
					run: () => props.pick(choice.value),
				})),
			]}
		>
			<bdi>{words || label}</bdi>
		</Menu>
	);
}
