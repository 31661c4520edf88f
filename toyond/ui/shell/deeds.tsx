// What can be done with a worktree as a whole.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { go, linkTo } from "../core/route";
import type { Worktree } from "../core/types";
import { Confirm } from "../kit/Confirm";
import { showDialog } from "../kit/Dialog";
import type { Item } from "../kit/Menu";
import { copy, report, toast } from "../kit/Toasts";

// The daemon's advice, which is for toyonctl.
const FORCE = "remove the worktree with --force";

export async function restore(id: string): Promise<void> {
	await api.post(`/worktrees/${id}/restore`);
	go(linkTo(id));
}

async function putAway(id: string, cancel: boolean): Promise<void> {
	await api.post(`/worktrees/${id}/archive`, { cancel });
	toast("Archived, with all its work", {
		label: "Undo",
		run: () => restore(id).catch(report),
	});
}

function archive({ id, state }: Worktree): void {
	if (state !== "working" && state !== "waiting")
		putAway(id, false).catch(report);
	else
		showDialog(
			<Confirm
				title="Stop the agent and archive?"
				verb="Stop and archive"
				work={() => putAway(id, true)}
			>
				<p>Its work so far is kept, and you can restore it.</p>
			</Confirm>,
		);
}

function Removal({ worktree }: { worktree: Worktree }): VNode {
	const [force, setForce] = useState(false);

	async function remove(): Promise<void> {
		await api.delete(`/worktrees/${worktree.id}`, { force }).catch((error) => {
			throw new Error(explain(error).replace(FORCE, "tick the box above"));
		});
		go("#/", "replace");
	}

	return (
		<Confirm title="Delete this worktree?" verb="Delete" danger work={remove}>
			<p>
				The files, branch and chat of “<bdi>{worktree.title}</bdi>” go for good.
				To keep them, archive it instead.
			</p>
			<label class="row">
				<input
					type="checkbox"
					checked={force}
					onChange={({ currentTarget }) => setForce(currentTarget.checked)}
				/>
				Even if it has work that has not landed
			</label>
		</Confirm>
	);
}

export function deedsOf(worktree: Worktree): Item[] {
	const { id, branch, path, state } = worktree;
	const ask = (what: string, done: string) => () =>
		api.post(`/worktrees/${id}/${what}`).then(() => toast(done), report);
	const open: Item[] = [
		{ label: "Copy the folder’s path", icon: "copy", run: () => copy(path) },
		{
			label: "Run setup again",
			icon: "reload",
			run: ask("setup", "Setup passed"),
		},
		{
			label: "Stop all that runs",
			icon: "stop",
			run: ask("sleep", "Stopped until it is next needed"),
		},
		{ label: "Archive", icon: "archive", run: () => archive(worktree) },
	];
	const archived: Item[] = [
		{ label: "Restore", icon: "rewind", run: () => restore(id).catch(report) },
	];

	return [
		{
			label: "Copy the branch’s name",
			icon: "branch",
			run: () => copy(branch),
		},
		...(state === "archived" ? archived : open),
		{
			label: "Delete…",
			icon: "trash",
			danger: true,
			run: () => showDialog(<Removal worktree={worktree} />),
		},
	];
}
