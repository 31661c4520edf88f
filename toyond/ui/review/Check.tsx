// The project's check: how it went, and what to do about it.

import "./review.css";

import type { VNode } from "preact";
import { api } from "../core/api";
import { lessColours } from "../core/format";
import { useAction, useQuery } from "../core/query";
import { worktrees } from "../core/store";
import type { Check, Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { closeDialog, Dialog, showDialog } from "../kit/Dialog";
import { Spinner } from "../kit/Icon";
import { Notice, Pending } from "../kit/Status";
import { toast } from "../kit/Toasts";

export function CheckOutput({
	id,
	check,
}: {
	id: string;
	check: Check;
}): VNode {
	const answer = useQuery<{ output: string }>(
		`/worktrees/${id}/check`,
		{},
		check.time,
	);

	if (!answer.data) return <Pending what="the output" answer={answer} />;
	return (
		// biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must scroll it
		<section class="check-output" aria-label="The check’s output" tabIndex={0}>
			<pre>{lessColours(answer.data.output) || "It printed nothing."}</pre>
		</section>
	);
}

export function FixCheck({
	id,
	primary,
}: {
	id: string;
	primary?: boolean;
}): VNode {
	const { busy, error, run } = useAction("inline");

	async function fix(): Promise<void> {
		const { sent } = await api.post<{ sent: boolean }>(
			`/worktrees/${id}/check`,
			{ fix: true },
		);

		if (primary) closeDialog();
		toast(sent ? "The agent has the check’s output" : "The check passes now");
	}

	return (
		<>
			{error && (
				<span role="alert" class="red small">
					{error}
				</span>
			)}
			<Button
				look={primary ? "primary" : "plain"}
				busy={busy}
				onClick={() => run(fix)}
			>
				Ask the agent to fix it
			</Button>
		</>
	);
}

function Outcome({ check }: { check: Check }): VNode {
	const { state, command, code, landing } = check;

	return (
		<Notice tone={state === "passed" ? "green" : "red"}>
			<bdi class="mono">{command}</bdi>{" "}
			{state === "passed" ? "passed" : `failed with exit code ${code}`}
			{landing && ", on a fresh checkout of what would land"}.
		</Notice>
	);
}

export function CheckDialog({ id }: { id: string }): VNode {
	const check = worktrees.value.get(id)?.check;
	const { busy, error, run } = useAction("inline");
	const running = busy || check?.state === "running";

	return (
		<Dialog
			title="The check"
			look="wide"
			footer={
				<>
					<Button
						icon="reload"
						busy={running}
						onClick={() =>
							running || run(() => api.post(`/worktrees/${id}/check`))
						}
					>
						{check ? "Run again" : "Run it"}
					</Button>
					{!running && check?.state === "failed" && (
						<FixCheck id={id} primary />
					)}
				</>
			}
		>
			{running && (
				<p class="row muted" role="status">
					<Spinner /> The check is running. You can close this meanwhile.
				</p>
			)}
			{!running && !check && (
				<p class="muted">
					No check has run here. If the project has one, it runs after each turn
					that changes files, and before a landing.
				</p>
			)}
			{!running && check && <Outcome check={check} />}
			{!running && check && <CheckOutput id={id} check={check} />}
			{error && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}

export function CheckFailure({
	worktree,
}: {
	worktree: Worktree;
}): VNode | null {
	const { id, check, state } = worktree;

	if (check?.state !== "failed" || state === "working") return null;
	return (
		<Notice
			tone="red"
			action={
				<Button onClick={() => showDialog(<CheckDialog id={id} />)}>
					Show the output
				</Button>
			}
		>
			The check failed: <bdi class="mono">{check.command}</bdi>
		</Notice>
	);
}
