// A button that opens a list of things to do or to choose.

import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Keys } from "./Button";
import { Icon, type IconName } from "./Icon";

const GAP = 4;

export interface Item {
	label: string;
	hint?: string;
	icon?: IconName;
	keys?: string;
	checked?: boolean; // set on each item of a choice
	danger?: boolean;
	disabled?: boolean;
	run(): void;
}

function place(menu: HTMLElement, button: HTMLElement): void {
	const at = button.getBoundingClientRect();
	const { width, height } = menu.getBoundingClientRect();
	const below = at.bottom + GAP + height < innerHeight;
	const left = at.left + width < innerWidth ? at.left : at.right - width;

	menu.style.left = `${Math.max(GAP, left)}px`;
	menu.style.top = `${Math.max(GAP, below ? at.bottom + GAP : at.top - GAP - height)}px`;
}

function enabled(menu: HTMLElement): HTMLElement[] {
	return [...menu.querySelectorAll<HTMLElement>("button:enabled")];
}

function onKeyDown(event: KeyboardEvent): void {
	const menu = event.currentTarget as HTMLElement;
	const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
	const items = enabled(menu);

	if (event.key === "Tab") menu.hidePopover();
	if (event.key === "Escape") event.stopPropagation();
	if (step === undefined) return;

	event.preventDefault();
	items
		.at((items.indexOf(event.target as HTMLElement) + step) % items.length)
		?.focus();
}

function Entry({ item, done }: { item: Item; done(): void }): VNode {
	const { checked } = item;
	const role =
		checked === undefined
			? ({ role: "menuitem" } as const)
			: ({ role: "menuitemradio", "aria-checked": checked } as const);

	return (
		<button
			type="button"
			{...role}
			class={item.danger ? "item red" : "item"}
			disabled={item.disabled}
			onClick={() => {
				done();
				item.run();
			}}
		>
			{item.icon && <Icon name={item.icon} />}
			<span class="grow">
				{item.label}
				{item.hint && <span class="hint">{item.hint}</span>}
			</span>
			{item.keys && <Keys keys={item.keys} />}
			{checked && <Icon name="check" />}
		</button>
	);
}

// With children it shows them and an arrow; without, only its icon.
export function Menu(props: {
	label: string;
	icon?: IconName;
	items: (Item | false | null | undefined)[];
	children?: ComponentChildren;
}): VNode {
	const { label, icon, children } = props;
	const [open, setOpen] = useState(false);
	const button = useRef<HTMLButtonElement>(null);
	const menu = useRef<HTMLDivElement>(null);
	const id = useId();

	useLayoutEffect(() => {
		if (!open || !menu.current || !button.current) return;

		const items = enabled(menu.current);
		place(menu.current, button.current);
		(items.find((item) => item.ariaChecked === "true") ?? items[0])?.focus();
	}, [open]);

	return (
		<>
			<button
				type="button"
				ref={button}
				class={`button quiet ${children ? "" : "square"}`}
				title={label}
				aria-label={children ? undefined : label}
				aria-haspopup="menu"
				popovertarget={id}
			>
				{icon && <Icon name={icon} />}
				{children && <span class="unseen">{label}: </span>}
				{children && <span class="clip">{children}</span>}
				{children && <Icon name="down" class="caret" />}
			</button>
			<div
				id={id}
				ref={menu}
				class="menu"
				role="menu"
				aria-label={label}
				popover="auto"
				hidden={!open}
				onToggle={({ newState }) => setOpen(newState === "open")}
				onKeyDown={onKeyDown}
			>
				{open &&
					props.items
						.filter((item) => !!item)
						.map((item) => (
							<Entry
								key={item.label}
								item={item}
								done={() => menu.current?.hidePopover()}
							/>
						))}
			</div>
		</>
	);
}
