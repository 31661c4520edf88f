// A field above a list that it narrows, for the palette and its like.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { closeDialog, Dialog } from "./Dialog";

export interface Option {
	key: string;
	content: ComponentChildren;
	run(): void;
}

export function Picker(props: {
	title: string;
	query: string;
	onQuery(query: string): void;
	options: Option[];
	empty: string;
}): VNode {
	const { options, query } = props;
	const [wanted, setWanted] = useState(0);
	const index = Math.min(wanted, options.length - 1);

	function choose(option: Option | undefined): void {
		if (option) closeDialog();
		option?.run();
	}

	function onKeyDown(event: KeyboardEvent): void {
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];

		if (step === undefined || options.length === 0) return;
		event.preventDefault();
		setWanted((index + step + options.length) % options.length);
	}

	useEffect(() => {
		document
			.getElementById(`option-${index}`)
			?.scrollIntoView({ block: "nearest" });
	}, [index]);

	return (
		<Dialog
			title={props.title}
			look="picker"
			onSubmit={() => choose(options[index])}
		>
			<input
				role="combobox"
				aria-label={props.title}
				aria-expanded={options.length > 0}
				aria-controls="options"
				aria-activedescendant={index < 0 ? undefined : `option-${index}`}
				placeholder={props.title}
				autocomplete="off"
				spellcheck={false}
				value={query}
				onInput={({ currentTarget }) => {
					setWanted(0);
					props.onQuery(currentTarget.value);
				}}
				onKeyDown={onKeyDown}
			/>
			<div
				id="options"
				class="scroll"
				role="listbox"
				aria-label="Matches"
				hidden={options.length === 0}
			>
				{options.map((option, i) => (
					<button
						type="button"
						key={option.key}
						id={`option-${i}`}
						class="item"
						role="option"
						tabIndex={-1}
						aria-selected={i === index}
						onPointerMove={() => setWanted(i)}
						onClick={() => choose(option)}
					>
						{option.content}
					</button>
				))}
			</div>
			{options.length === 0 && <p class="muted none">{props.empty}</p>}
		</Dialog>
	);
}
