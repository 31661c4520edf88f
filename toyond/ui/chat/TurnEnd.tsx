// The foot of a turn: how it ended, what it changed, and the way back.

import type { VNode } from "preact";
import { api } from "../core/api";
import { ago } from "../core/format";
import { linkTo } from "../core/route";
import { Button } from "../kit/Button";
import { Confirm } from "../kit/Confirm";
import { showDialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { report, toast } from "../kit/Toasts";
import { useChat } from "./context";
import type { End } from "./events";

const REASONS: Record<string, string> = {
	end_turn: "",
	cancelled: "Stopped",
	interrupted: "Cut off",
	failed: "Failed",
	max_tokens: "Out of tokens",
	max_turn_requests: "Out of requests",
	refusal: "The model declined",
};

const rewind = (id: string, to: string): Promise<{ undo: string }> =>
	api.post(`/worktrees/${id}/rewind`, { to });

export function undoRewind(id: string, to = "undo"): void {
	rewind(id, to).then(() => toast("Undid the rewind"), report);
}

function confirmRewind(id: string, turn: number): void {
	async function work(): Promise<void> {
		const { undo } = await rewind(id, String(turn));

		toast(`The files are as they were before turn ${turn}`, {
			label: "Undo",
			run: () => undoRewind(id, undo),
		});
	}

	showDialog(
		<Confirm title={`Rewind to before turn ${turn}?`} verb="Rewind" work={work}>
			<p>
				The files go back to how they were before this turn. The chat stays, and
				the agent is told with your next message. You can undo it.
			</p>
		</Confirm>,
	);
}

export function TurnEnd({ event }: { event: End }): VNode {
	const { turn, reason, time } = event;
	const { id, archived, inTurn } = useChat();
	const words = Object.hasOwn(REASONS, reason) ? REASONS[reason] : reason;
	const age = ago(Date.parse(time));

	return (
		<div class="row small muted turn-end">
			{words && <bdi class="badge amber">{words}</bdi>}
			<span class="clip" title={new Date(time).toLocaleString()}>
				Turn {turn} · {age === "now" ? "just now" : `${age} ago`}
			</span>
			<a
				class="button quiet"
				href={linkTo(id, "changes", { turn })}
				aria-label={`Changes of turn ${turn}`}
			>
				<Icon name="changes" />
				Changes
			</a>
			{!archived.value && (
				<Button
					look="quiet"
					icon="rewind"
					disabled={inTurn.value}
					onClick={() => confirmRewind(id, turn)}
				>
					Rewind<span class="unseen"> to before turn {turn}</span>
				</Button>
			)}
		</div>
	);
}
