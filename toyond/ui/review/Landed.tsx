// After a landing: what was done, and the offer to archive.

import type { VNode } from "preact";
import { api } from "../core/api";
import { count } from "../core/format";
import { useAction } from "../core/query";
import type { PullRequest } from "../core/types";
import { Button } from "../kit/Button";
import { closeDialog, Dialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";
import { toast } from "../kit/Toasts";
import { PullState } from "./Pull";

export interface Outcome {
	base: string;
	route: string;
	head: string;
	warnings: string[];
	pr: PullRequest | null;
	archived?: string[];
	notArchived?: { id: string; error: string }[];
}

export function summary({ pr, base, head, route }: Outcome): string {
	const where = route === "push" ? ", here and on the remote" : "";

	return pr
		? `Pushed ${head.slice(0, 7)} for review.`
		: `${base} is now at ${head.slice(0, 7)}${where}.`;
}

export function Landed({
	id,
	outcome,
}: {
	id: string;
	outcome: Outcome;
}): VNode {
	const { pr, warnings, archived = [], notArchived = [] } = outcome;
	const { busy, error, run } = useAction("inline");

	async function archive(): Promise<void> {
		await api.post(`/worktrees/${id}/archive`);
		closeDialog();
		toast("Archived, with all its work");
	}

	return (
		<Dialog
			title={pr ? "Sent for review" : "Landed"}
			onSubmit={() => run(archive)}
			footer={
				<>
					<Button autofocus={!!pr} onClick={closeDialog}>
						Keep working here
					</Button>
					<Button
						submit
						autofocus={!pr}
						look={pr ? "plain" : "primary"}
						icon="archive"
						busy={busy}
					>
						Archive the worktree
					</Button>
				</>
			}
		>
			<Notice tone="green">
				{summary(outcome)}
				{archived.length > 0 &&
					` Archived ${count(archived.length, "other variant")}.`}
			</Notice>
			{pr && <PullState pull={pr} />}
			{warnings.map((warning) => (
				<Notice tone="amber">{warning}</Notice>
			))}
			{notArchived.map((variant) => (
				<Notice tone="amber">
					{variant.id} was not archived: {variant.error}
				</Notice>
			))}
			<p class="muted">
				Archiving frees the disk space, and keeps the chat. You can restore it.
			</p>
			{error && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}
