// The Land dialog.  What lands is the commit that was shown, or nothing.

import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { api } from "../core/api";
import { count } from "../core/format";
import { useAction, useQuery } from "../core/query";
import { remembered } from "../core/remember";
import { go, linkTo } from "../core/route";
import { listed, worktrees } from "../core/store";
import type { Check, Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { closeDialog, Dialog, dialog, showDialog } from "../kit/Dialog";
import { Spinner } from "../kit/Icon";
import { Notice, Pending } from "../kit/Status";
import { report, toast } from "../kit/Toasts";
import { showSettings } from "../shell/dialogs";
import { CommitDialog, MessageField, Paths, sync } from "./Branch";
import { CheckOutput, FixCheck } from "./Check";
import { Landed, type Outcome, summary } from "./Landed";
import { LandPlan, type Plan } from "./LandPlan";
import { lookAgain, onScreen } from "./shown";

// Why it cannot land now, and the way on.
interface Obstacle {
	body: VNode;
	action?: VNode;
	leave?: string; // in place of "Cancel"
}

function messageOf(id: string): Signal<string> {
	return remembered(`landing ${id}`, "");
}

function review(id: string): void {
	closeDialog();
	lookAgain();
	if (!onScreen.has(id)) go(linkTo(id, "changes"));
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
				<Button key="review" look="primary" onClick={() => review(worktree.id)}>
					Review the changes
				</Button>
			),
		};
	if (plan.merging)
		return {
			body: (
				<Notice tone="amber">
					A merge is under way in this worktree. Once its conflicts are
					resolved, commit it, and land again.
				</Notice>
			),
			action: (
				<Button
					key="commit"
					look="primary"
					onClick={() => showDialog(<CommitDialog worktree={worktree} />)}
				>
					Commit the merge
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

function Unread({ id }: { id: string }): VNode {
	return (
		<Notice
			tone="amber"
			action={<Button onClick={() => review(id)}>Review it</Button>}
		>
			The diff of all this work has not been shown here.
		</Notice>
	);
}

function underWay({ id, landing }: Worktree): Obstacle {
	const stop = (): unknown => api.post(`/worktrees/${id}/cancel`).catch(report);
	// The second click of a double one on Land would fall on this button.
	const onClick = ({ detail }: MouseEvent): unknown => detail < 2 && stop();

	return {
		body: (
			<div class="land-progress" role="status">
				<Spinner />
				<bdi>{landing ?? "Waiting for its turn"}…</bdi>
				<span class="muted small">It goes on if you hide this.</span>
			</div>
		),
		leave: "Hide",
		action: landing ? (
			<Button key="stop" look="danger" onClick={onClick}>
				Stop
			</Button>
		) : undefined,
	};
}

const AT_WORK: Obstacle = {
	body: (
		<Notice tone="blue">
			The agent is still at work. Wait for its turn to end, or stop it in the
			chat.
		</Notice>
	),
};

function checkFailed({ id, base, project }: Worktree, check: Check): Obstacle {
	return {
		body: (
			<>
				<Notice tone="red">
					Nothing landed: <bdi class="mono">{check.command}</bdi> failed on what
					would land.
				</Notice>
				<CheckOutput id={id} check={check} />
				<p class="muted small">
					If it fails on <bdi>{base}</bdi> too, mend it there, or change{" "}
					<code>"check"</code> (<code>null</code> for none):{" "}
					<button
						type="button"
						class="link"
						onClick={() => showSettings(project)}
					>
						Edit the settings
					</button>
				</p>
			</>
		),
		action: (
			<>
				<Button submit>Try again</Button>
				<FixCheck id={id} primary />
			</>
		),
	};
}

// The news reaches the user even if the dialog was closed meanwhile.
async function land(id: string, args: object): Promise<void> {
	const mine = dialog.peek();

	try {
		const outcome = await api.post<Outcome>(`/worktrees/${id}/land`, args);

		messageOf(id).value = "";
		if (dialog.peek() === mine)
			showDialog(<Landed key="landed" id={id} outcome={outcome} />);
		else toast(summary(outcome));
	} catch (error) {
		if (dialog.peek() !== mine) report(error);
		throw error;
	}
}

interface Landing {
	plan?: Plan;
	obstacle?: Obstacle;
	error?: string;
	start(archiveRest: boolean): Promise<void>;
}

// The commit is fixed by the diff that was shown, or else by the first plan.
// After a refusal the plan is asked for again, and says what is in the way.
function useLanding(worktree: Worktree, shown: string | undefined): Landing {
	const { id, state, check } = worktree;
	const atWork = state === "working" || state === "waiting";
	const { busy, error, run } = useAction("inline");
	const commit = useRef(shown);
	const [tried, setTried] = useState<{ checked?: number }>();
	const answer = useQuery<Plan>(atWork ? null : `/worktrees/${id}/land`, {
		commit: tried ? commit.current : shown,
	});
	const plan = answer.data;
	const failed =
		error &&
		check?.state === "failed" &&
		check.landing &&
		check.time !== tried?.checked;

	async function start(archiveRest: boolean): Promise<void> {
		const message = messageOf(id).peek().trim() || undefined;
		const args = { commit: commit.current, message, tidy: !shown, archiveRest };

		if (await run(() => land(id, args))) return;
		setTried({ checked: check?.time });
		answer.retry();
	}

	function obstacle(): Obstacle | undefined {
		if (busy || worktree.landing !== null) return underWay(worktree);
		if (atWork) return AT_WORK;
		if (!plan)
			return { body: <Pending what="what would land" answer={answer} /> };
		return (
			obstacleIn(worktree, plan) ??
			(failed ? checkFailed(worktree, check) : undefined)
		);
	}

	commit.current ??= plan?.commit;
	return { plan, error, start, obstacle: obstacle() };
}

// `shown` is the commit whose diff was last on the screen, if one was.
export function LandDialog(props: {
	worktree: Worktree;
	shown?: string;
}): VNode {
	const { id, group, base } = props.worktree;
	const worktree = worktrees.value.get(id) ?? props.worktree;
	const { plan, obstacle, error, start } = useLanding(worktree, props.shown);
	const [archiveRest, setArchiveRest] = useState(true);
	const others = listed.value.filter(
		(w) => group && w.group === group && w.id !== id,
	);
	const message = messageOf(id);
	const submit = (
		<Button key="land" submit look="primary">
			{plan?.route === "pr" ? "Push for review" : "Land"}
		</Button>
	);

	return (
		<Dialog
			title={`Land on ${base}`}
			onSubmit={() => start(archiveRest && others.length > 0)}
			footer={
				<>
					<Button onClick={closeDialog}>{obstacle?.leave ?? "Cancel"}</Button>
					{obstacle ? obstacle.action : submit}
				</>
			}
		>
			{obstacle?.body}
			{plan && !obstacle && (
				<>
					{error && <Notice tone="red">{error}</Notice>}
					{!props.shown && <Unread id={id} />}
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
