// Asking before something that is hard to take back.

import type { ComponentChildren, VNode } from "preact";
import { useAction } from "../core/query";
import { Button } from "./Button";
import { closeDialog, Dialog, dialog } from "./Dialog";
import { Notice } from "./Status";

// For showDialog.  It stays, with the error, if the work fails.
export function Confirm(props: {
	title: string;
	verb: string;
	danger?: boolean;
	work(): Promise<unknown>;
	children: ComponentChildren;
}): VNode {
	const { busy, error, run } = useAction("inline");

	async function submit(): Promise<void> {
		const mine = dialog.peek();

		if ((await run(props.work)) && dialog.peek() === mine) closeDialog();
	}

	return (
		<Dialog
			title={props.title}
			onSubmit={submit}
			footer={
				<>
					<Button autofocus={props.danger} onClick={closeDialog}>
						Cancel
					</Button>
					<Button
						submit
						autofocus={!props.danger}
						look={props.danger ? "danger" : "primary"}
						busy={busy}
					>
						{props.verb}
					</Button>
				</>
			}
		>
			{props.children}
			{error && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}
