// Buttons, and the keys that stand for them.

import type { ComponentChildren, VNode } from "preact";
import { keyLabels } from "../core/commands";
import { Icon, type IconName, Spinner } from "./Icon";

export function Keys({ keys }: { keys: string }): VNode {
	return (
		<span class="keys">
			{keyLabels(keys).map((label) => (
				<kbd key={label}>{label}</kbd>
			))}
		</span>
	);
}

export function withKeys(label: string, keys?: string): string {
	return keys ? `${label} (${keyLabels(keys).join("+")})` : label;
}

interface Props {
	// A view has at most one that is primary.  An icon alone is quiet.
	look?: "primary" | "plain" | "quiet" | "danger";
	icon?: IconName;
	label?: string; // names one that has no text
	keys?: string; // for its tooltip
	busy?: boolean;
	disabled?: boolean;
	pressed?: boolean;
	submit?: boolean;
	autofocus?: boolean;
	onClick?(event: MouseEvent): void;
	children?: ComponentChildren;
}

export function Button(props: Props): VNode {
	const { icon, label, busy, children } = props;
	const look = props.look ?? (children ? "plain" : "quiet");

	return (
		<button
			type={props.submit ? "submit" : "button"}
			class={`button ${look} ${children ? "" : "square"}`}
			title={label && withKeys(label, props.keys)}
			aria-label={children ? undefined : label}
			aria-pressed={props.pressed}
			aria-busy={busy}
			disabled={props.disabled}
			autofocus={props.autofocus}
			onClick={props.onClick}
		>
			{busy ? <Spinner /> : icon && <Icon name={icon} />}
			{children}
		</button>
	);
}

export interface Choice<T> {
	value: T;
	label: string;
	icon?: IconName; // shown in place of the label
}

export function Segmented<T extends string>(props: {
	label: string;
	value: T;
	choices: Choice<T>[];
	onChange(value: T): void;
}): VNode {
	return (
		<fieldset class="segmented" aria-label={props.label}>
			{props.choices.map(({ value, label, icon }) => (
				<Button
					key={value}
					look="quiet"
					icon={icon}
					label={icon && label}
					pressed={value === props.value}
					onClick={() => props.onChange(value)}
				>
					{!icon && label}
				</Button>
			))}
		</fieldset>
	);
}
