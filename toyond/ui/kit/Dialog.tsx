// A window over the page.  One is open at a time.

import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

export const dialog = signal<VNode | null>(null);

let shown = 0;

// The key keeps it from being taken for one like it that has just closed.
export function showDialog(content: VNode): void {
	dialog.value = <Fragment key={++shown}>{content}</Fragment>;
}

// At once, so that the caller can then move the focus.
export function closeDialog(): void {
	document.querySelector("dialog")?.close();
	dialog.value = null;
}

export function Dialog(props: {
	title: string;
	look?: "plain" | "wide" | "picker"; // a picker has no heading
	footer?: ComponentChildren;
	onSubmit?(): void;
	children: ComponentChildren;
}): VNode {
	const { title, look = "plain", footer } = props;
	const element = useRef<HTMLDialogElement>(null);

	useLayoutEffect(() => element.current?.showModal(), []);
	return (
		<dialog
			ref={element}
			class={`dialog ${look}`}
			aria-label={title}
			onClose={({ currentTarget }) =>
				currentTarget.isConnected && closeDialog()
			}
			onPointerDown={({ target }) =>
				target === element.current && closeDialog()
			}
		>
			<form
				class="pane"
				onSubmit={(event) => {
					event.preventDefault();
					props.onSubmit?.();
				}}
			>
				{look === "picker" ? (
					props.children
				) : (
					<>
						<h2>{title}</h2>
						<div class="scroll stack">{props.children}</div>
						{footer && <div class="row actions">{footer}</div>}
						<span class="dismiss">
							<Button icon="close" label="Close" onClick={closeDialog} />
						</span>
					</>
				)}
			</form>
		</dialog>
	);
}
