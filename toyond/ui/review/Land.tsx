// The Land dialog.  What lands is the commit that was shown, or nothing.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { count } from "../core/format";
import { useAction, useQuery } from "../core/query";
import { remembered } from "../core/remember";
import { go, linkTo, route } from "../core/route";
import { listed, worktrees } from "../core/store";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { closeDialog, Dialog, dialog, showDialog } from "../kit/Dialog";
import { Spinner } from "../kit/Icon";
import { Notice, Pending } from "../kit/Status";
import { report, toast } from "../kit/Toasts";
import { MessageField, Paths, sync } from "./Branch";
import { CheckOutput, FixCheck } from "./Check";
import { Landed, type Outcome, summary } from "./Landed";
import { LandPlan, type Plan } from "./LandPlan";
import { lookAgain } from "./shown";

// Why it cannot land now, and the way on.
interface Obstacle {
	body: VNode;
	action?: VNode;
}

function review(id: string): void {
	closeDialog();
	lookAgain();
	if (route.peek().view !== "variants") go(linkTo(id, "changes"));
}

function Resolve({ worktree }: { worktree: Worktree }): VNode {
	const start = (fix: boolean) => (): void => {
		closeDialog();
		sync(worktree, fix).catch(report);
	};

	return (
		<>
			<Button onClick={start(false)}>Sync only</Button>
			<Button look="primary" onClick={start(true)}>
				Ask the agent to resolve it
			</Button>
		</>
	);
}

function obstacleIn(worktree: Worktree, plan: Plan): Obstacle | undefined {
	if (plan.changed)
		return {
			body: (
				<Notice tone="amber">
					The work has changed since it was shown to you. Look at the new diff,
					then land again.
				</Notice>
			),
			action: (
				<Button look="primary" onClick={() => review(worktree.id)}>
					Review the changes
				</Button>
			),
		};
	// A pull request is joined to the remote's base, which may differ.
	if (plan.conflicts.length > 0 && plan.route !== "pr")
		return {
			body: (
				<Notice tone="amber">
					The work conflicts with <bdi>{plan.base}</bdi>. Sync brings the
					conflict into the worktree; once it is resolved, land again.
					<Paths id={worktree.id} view="changes" paths={plan.conflicts} />
				</Notice>
			),
			action: <Resolve worktree={worktree} />,
		};
	if (plan.files === 0 && plan.route === "merge")
		return {
			body: (
				<p class="muted">
					There is nothing to land: <bdi>{plan.base}</bdi> has all of this work.
				</p>
			),
		};
}

function Progress({ worktree }: { worktree: Worktree }): VNode {
	return (
		<div class="land-progress" role="status">
			<Spinner />
			<bdi>{worktree.landing ?? "Waiting for its turn"}…</bdi>
			<span class="muted small">It goes on if you close this.</span>
		</div>
	);
}

// The news reaches the user even if the dialog was closed meanwhile.
async function land(id: string, args: object): Promise<void> {
	const mine = dialog.peek();

	try {
		const outcome = await api.post<Outcome>(`/worktrees/${id}/land`, args);

		remembered(`landing ${id}`, "").value = "";
		if (dialog.peek() === mine)
			showDialog(<Landed key="landed" id={id} outcome={outcome} />);
		else toast(summary(outcome));
	} catch (error) {
		if (dialog.peek() !== mine) report(explain(error));
		throw error;
	}
}

// `shown` is the commit whose diff was on the screen, if one was.
export function LandDialog(props: {
	worktree: Worktree;
	shown?: string;
}): VNode {
	const { id } = props.worktree;
	const worktree = worktrees.value.get(id) ?? props.worktree;
	const { state, check, group, base } = worktree;
	const atWork = state === "working" || state === "waiting";
	const message = remembered(`landing ${id}`, "");
	const [archiveRest, setArchiveRest] = useState(true);
	const { busy, error, run } = useAction("inline");
	const pinned = useRef(props.shown);
	const checkBefore = useRef(check?.time);
	const [asked, setAsked] = useState(props.shown);
	const answer = useQuery<Plan>(atWork ? null : `/worktrees/${id}/land`, {
		commit: asked,
	});
	const plan = answer.data;
	const others = listed.value.filter(
		(w) => group && w.group === group && w.id !== id,
	);
	const landing = busy || worktree.landing !== null;
	const obstacle = plan && !landing ? obstacleIn(worktree, plan) : undefined;
	const failed =
		!landing &&
		!!error &&
		check?.state === "failed" &&
		check.landing &&
		check.time !== checkBefore.current;
	const ready = plan !== undefined && !landing && !obstacle;

	pinned.current ??= plan?.commit;

	async function submit(): Promise<void> {
		const args = {
			commit: pinned.current,
			message: message.peek().trim() || undefined,
			tidy: props.shown === undefined,
			archiveRest: archiveRest && others.length > 0,
		};

		checkBefore.current = check?.time;
		if (await run(() => land(id, args))) return;
		setAsked(pinned.current);
		answer.retry();
	}

	return (
		<Dialog
			title={`Land on ${base}`}
			onSubmit={() => ready && submit()}
			footer={
				<>
					<Button onClick={closeDialog}>{landing ? "Close" : "Cancel"}</Button>
					{obstacle?.action}
					{!obstacle && (
						<Button
							submit
							look={failed ? "plain" : "primary"}
							busy={landing}
							disabled={!plan && !landing}
						>
							{failed
								? "Try again"
								: plan?.route === "pr"
									? "Push for review"
									: "Land"}
						</Button>
					)}
					{!obstacle && failed && <FixCheck id={id} primary />}
				</>
			}
		>
			{atWork && (
				<Notice tone="blue">
					The agent is still at work. Wait for its turn to end, or stop it in
					the chat.
				</Notice>
			)}
			{landing && <Progress worktree={worktree} />}
			{!atWork && !landing && !plan && (
				<Pending what="what would land" answer={answer} />
			)}
			{obstacle?.body}
			{ready && failed && (
				<>
					<Notice tone="red">
						Nothing landed: <bdi class="mono">{check.command}</bdi> failed on
						what would land.
					</Notice>
					<CheckOutput id={id} check={check} />
				</>
			)}
			{ready && !failed && (
				<>
					{error && <Notice tone="red">{error}</Notice>}
					<LandPlan id={id} plan={plan} />
					<MessageField
						usual={worktree.title}
						value={message.value}
						onChange={(text) => {
							message.value = text;
						}}
					/>
					{others.length > 0 && (
						<label class="row">
							<input
								type="checkbox"
								checked={archiveRest}
								onChange={() => setArchiveRest(!archiveRest)}
							/>
							Then stop and archive {count(others.length, "other variant")}
						</label>
					)}
				</>
			)}
		</Dialog>
	);
}
