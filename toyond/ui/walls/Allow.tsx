// Making a rule.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../core/query";
import type { Worktree } from "../core/types";
import { Button, type Choice, Segmented } from "../kit/Button";
import { closeDialog, Dialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";
import { changeRule, type Kind, type Rule } from "./account";

type Opening = Exclude<Kind, "mute">;

const KINDS: Record<
	Opening,
	[tab: string, field: string, example: string, effect: string]
> = {
	host: [
		"Host",
		"Host",
		"api.example.com",
		"Also *.example.com, localhost:5432, or * for any public host. No port means 80 and 443. It can be sent anything that the worktree can read.",
	],
	read: [
		"Read",
		"File or folder",
		"/opt/datasets",
		"It can be read, with all that is in it.",
	],
	write: [
		"Write",
		"File or folder",
		"/srv/uploads",
		"It can be changed, and your other programs will see the changes.",
	],
	socket: [
		"Socket",
		"Socket’s path",
		"/run/mysqld/mysqld.sock",
		"The service behind it runs outside the walls, and does what it is asked.",
	],
	env: [
		"Variable",
		"Variable’s name",
		"SENTRY_DSN",
		"Its value in Toyon’s own environment is passed in.",
	],
};

const TABS = Object.entries(KINDS).map(([value, [label]]) => ({
	value: value as Opening,
	label,
}));

const SCOPES: Choice<Rule["scope"]>[] = [
	{ value: "worktree", label: "This worktree" },
	{ value: "project", label: "The whole project" },
];

export function Allow({ worktree }: { worktree: Worktree }): VNode {
	const [kind, setKind] = useState<Opening>("host");
	const [scope, setScope] = useState<Rule["scope"]>("worktree");
	const [value, setValue] = useState("");
	const { busy, error, run } = useAction("inline");
	const [, field, example, effect] = KINDS[kind];

	async function submit(): Promise<void> {
		const rule = { kind, value: value.trim(), scope };

		if (await run(() => changeRule("post", worktree, rule))) closeDialog();
	}

	return (
		<Dialog
			title="Allow through the walls"
			onSubmit={submit}
			footer={
				<>
					<Button onClick={closeDialog}>Cancel</Button>
					<Button submit look="primary" busy={busy}>
						Allow
					</Button>
				</>
			}
		>
			<div class="stack walls-form">
				<Segmented<Opening>
					label="Kind"
					value={kind}
					choices={TABS}
					onChange={setKind}
				/>
				<label>
					{field}
					<input
						class="field mono"
						required
						autofocus
						autocapitalize="off"
						spellcheck={false}
						placeholder={example}
						value={value}
						onInput={({ currentTarget }) => setValue(currentTarget.value)}
					/>
				</label>
				<p class="muted small">
					{effect}
					{kind !== "host" &&
						" A turn under way ends, and a message resumes it."}
				</p>
				<Segmented<Rule["scope"]>
					label="For"
					value={scope}
					choices={SCOPES}
					onChange={setScope}
				/>
			</div>
			{error && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}
