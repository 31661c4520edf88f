// Editing the file of a project's settings.

import "../files/files.css";
import "./start.css";

import type { VNode } from "preact";
import { api } from "../core/api";
import { useAction, useQuery } from "../core/query";
import { remembered } from "../core/remember";
import { go, route } from "../core/route";
import { worktrees } from "../core/store";
import type { Card, Project } from "../core/types";
import { Editor } from "../files/Editor";
import { Button } from "../kit/Button";
import { closeDialog, Dialog } from "../kit/Dialog";
import { Notice, Pending } from "../kit/Status";
import { toast } from "../kit/Toasts";

interface Written {
	file: string;
	text: string;
	guessed: boolean;
	local: string | null;
}

type Saved = Project & { card?: Card };

const TOP = new URLSearchParams();
const UNEDITED = { from: "", typed: "" };

const HINTS = [
	['"setup": ["make deps"]', "runs once in each new worktree"],
	['"run": { "web": "serve --port $PORT" }', "is what the preview shows"],
	['"check": "make test"', "must pass before work lands"],
];

function About({ file, guessed, local }: Written): VNode {
	return (
		<p class="muted">
			{guessed ? "This is a guess. Saving makes " : "This is "}
			<code>{file}</code> in your checkout, for you to commit.
			{local && ` Your ${local} lies over it.`} <code>man toyon.json</code> has
			every key.
		</p>
	);
}

function Hints(): VNode {
	return (
		<ul class="muted small">
			{HINTS.map(([example, effect]) => (
				<li>
					<code>{example}</code> {effect}.
				</li>
			))}
		</ul>
	);
}

function leave({ id, path, card }: Saved): void {
	closeDialog();

	// Only its own project's pages show the card.
	if (card && worktrees.value.get(route.value.id)?.project !== path)
		go(`#/new/${id}`);
	toast(card ? "Saved. They count once you approve them." : "Saved");
}

export function ProjectSettings({ path }: { path: string }): VNode {
	const answer = useQuery<Written>("/settings", { path });
	const { busy, error, run } = useAction("inline");
	const written = answer.data;

	// An edit outlasts the dialog, while the text that it began from is the same.
	const edit = remembered(`settings ${path}`, UNEDITED);
	const { from, typed } = edit.value;
	const text = from === written?.text ? typed : written?.text;

	async function save(): Promise<void> {
		const was = written?.guessed ? undefined : written?.text;
		const saved = await api.put<Saved>("/settings", { path, text, was });

		edit.value = UNEDITED;
		leave(saved);
	}

	function onKeyDown(event: KeyboardEvent): void {
		if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
		event.preventDefault();
		run(save);
	}

	return (
		<Dialog
			title="The project’s settings"
			look="wide"
			onSubmit={() => run(save)}
			footer={
				<Button
					submit
					look="primary"
					keys="mod+s"
					busy={busy}
					disabled={!written}
				>
					Save
				</Button>
			}
		>
			{written ? (
				<>
					<About {...written} />
					{/* biome-ignore lint/a11y/noStaticElementInteractions: the editor's keys */}
					<div class="pane settings-text" onKeyDown={onKeyDown}>
						<Editor
							path={written.file}
							text={text ?? ""}
							place={TOP}
							onChange={(typed) => {
								edit.value = { from: written.text, typed };
							}}
						/>
					</div>
				</>
			) : (
				<Pending what="the settings" answer={answer} />
			)}
			{error && <Notice tone="red">{error}</Notice>}
			<Hints />
		</Dialog>
	);
}
