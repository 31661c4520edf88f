// The controls above a preview.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { LEAVE_KEYS, useCommands } from "../core/commands";
import { count } from "../core/format";
import { remembered } from "../core/remember";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { Button, type Choice, Segmented } from "../kit/Button";
import { report } from "../kit/Toasts";
import { allowOnlyText } from "./keyboard";
import { pathOf } from "./messages";
import { ofElement, quote } from "./quotes";
import type { Visit } from "./visit";

export type Width = "fit" | "desktop" | "phone";

const WIDTHS: Choice<Width>[] = [
	{ value: "fit", label: "Fit the pane", icon: "preview" },
	{ value: "desktop", label: "Desktop width", icon: "desktop" },
	{ value: "phone", label: "Phone width", icon: "phone" },
];

const KEYS = { address: "alt+g", reload: "alt+r", pick: "alt+p" };

export const width = remembered<Width>("preview width", "fit");

function setWidth(value: Width): void {
	width.value = value;
}

function Address({ visit }: { visit?: Visit }): VNode {
	const field = useRef<HTMLInputElement>(null);
	const [typed, setTyped] = useState<string | null>(null);

	function submit(event: Event): void {
		event.preventDefault();
		if (visit?.go(typed ?? visit.url)) setTyped(null);
		else
			report("That address is outside the preview. Give a path, like /about.");
	}

	useCommands([
		{
			title: "Go to an address",
			group: "Preview",
			keys: KEYS.address,
			run() {
				field.current?.focus();
				field.current?.select();
			},
		},
	]);
	return (
		<form class="grow" onSubmit={submit}>
			<input
				ref={field}
				class="field preview-address"
				aria-label="Address"
				autocapitalize="off"
				autocomplete="off"
				spellcheck={false}
				inputMode="url"
				disabled={!visit}
				value={typed ?? (visit ? pathOf(visit.url) : "/")}
				onInput={({ currentTarget }) => setTyped(currentTarget.value)}
				onKeyDown={({ key }) => key === "Escape" && setTyped(null)}
				onBlur={() => setTyped(null)}
			/>
		</form>
	);
}

function PickButton(props: { worktree: Worktree; visit?: Visit }): VNode {
	const { worktree, visit } = props;
	const picking = visit?.picking.value ?? false;

	function toggle(): void {
		if (picking) visit?.stopPicking();
		else if (visit?.speaks.value)
			visit.pick((picked) => {
				allowOnlyText();
				quote(worktree.id, ofElement(picked));
			});
	}

	// A user who has turned to something else is not picking.
	useEffect(() => {
		const stop = ({ target }: Event) =>
			target instanceof Element &&
			!target.closest(".preview-pick, .preview-page") &&
			visit?.stopPicking();

		addEventListener("focusin", stop);
		return () => {
			removeEventListener("focusin", stop);
			visit?.stopPicking();
		};
	}, [visit]);

	useCommands([
		{
			title: "Pick an element",
			group: "Preview",
			keys: KEYS.pick,
			run: toggle,
		},
	]);
	return (
		<span class="row preview-pick">
			<Button
				icon="pick"
				label="Pick an element"
				keys={KEYS.pick}
				pressed={picking}
				disabled={!visit?.speaks.value}
				onClick={toggle}
			/>
		</span>
	);
}

function Steps({ visit }: { visit?: Visit }): VNode {
	return (
		<>
			<Button
				icon="back"
				label="Back"
				disabled={!visit?.canStep(-1)}
				onClick={() => visit?.step(-1)}
			/>
			<span class="row preview-roomy">
				<Button
					icon="forward"
					label="Forward"
					disabled={!visit?.canStep(1)}
					onClick={() => visit?.step(1)}
				/>
			</span>
			<Button
				icon="reload"
				label="Reload"
				keys={KEYS.reload}
				disabled={!visit}
				onClick={() => visit?.reload()}
			/>
		</>
	);
}

function ErrorCount(props: { errors: number; onClick(): void }): VNode {
	return (
		<span class="row preview-errors">
			<Button look="quiet" icon="alert" onClick={props.onClick}>
				<span aria-hidden="true">{props.errors}</span>
				<span class="unseen">{count(props.errors, "error")}</span>
			</Button>
		</span>
	);
}

function Widths(): VNode | null {
	useCommands(
		WIDTHS.map(({ value, label }) => ({
			title: label,
			group: "Preview",
			run: () => setWidth(value),
		})),
	);
	if (phone.value) return null;
	return (
		<span class="row preview-roomy">
			<Segmented
				label="Width"
				value={width.value}
				choices={WIDTHS}
				onChange={setWidth}
			/>
		</span>
	);
}

// The visit is there only while its page shows.
export function Toolbar(props: {
	worktree: Worktree;
	visit?: Visit;
	onErrors(): void;
	children?: VNode;
}): VNode {
	const { worktree, visit } = props;
	const errors = visit?.errors.value.length ?? 0;
	const openTab = () => visit && open(visit.url, "_blank", "noopener");
	const enter = () => visit?.frame?.focus();

	const table: [string, string | undefined, () => void][] = [
		["Reload the preview", KEYS.reload, () => visit?.reload()],
		["Leave or enter the page", LEAVE_KEYS, enter],
		["Open the preview in a tab", undefined, openTab],
		["Show the page’s errors", undefined, props.onErrors],
	];
	useCommands(
		table.map(([title, keys, run]) => ({ title, keys, run, group: "Preview" })),
	);
	return (
		<div class="toolbar preview-bar">
			<Steps visit={visit} />
			<Address visit={visit} />
			{errors > 0 && <ErrorCount errors={errors} onClick={props.onErrors} />}
			<PickButton worktree={worktree} visit={visit} />
			<Widths />
			<Button
				icon="external"
				label="Open in a tab"
				disabled={!visit}
				onClick={openTab}
			/>
			{props.children}
		</div>
	);
}
