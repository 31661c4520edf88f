// The message box of a worktree.

import type { VNode } from "preact";
import { api } from "../core/api";
import { useCommands } from "../core/commands";
import { compact, count } from "../core/format";
import { useAction } from "../core/query";
import { linkTo } from "../core/route";
import { agentName, cardsOf } from "../core/store";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { report } from "../kit/Toasts";
import { useChat } from "./context";
import { MessageBox } from "./MessageBox";
import { useOffers } from "./offers";
import { ModeMenu, OfferMenu } from "./Settings";
import { undoRewind } from "./TurnEnd";

const NEARLY_FULL = 85;

function ContextUsed(): VNode | null {
	const { used = 0, size, cost, currency } = useChat().log.usage.value ?? {};

	if (!size) return null;

	const percent = Math.min(100, Math.round((100 * used) / size));
	const spent = cost ? `; ${cost.toFixed(2)} ${currency ?? ""} so far` : "";
	const words = `Context: ${compact(used)} of ${compact(size)} tokens${spent}`;

	return (
		<span
			class={`row small used ${percent >= NEARLY_FULL ? "amber" : "muted"}`}
			role="img"
			aria-label={words}
			title={words}
		>
			<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
				<circle cx="8" cy="8" r="5.5" opacity="0.25" />
				<circle
					cx="8"
					cy="8"
					r="5.5"
					pathLength={100}
					stroke-dasharray={`${percent} 100`}
				/>
			</svg>
			{percent}%
		</span>
	);
}

function Comments(props: { worktree: Worktree; sent(): void }): VNode {
	const { id, comments } = props.worktree;
	const { busy, run } = useAction();
	const send = (): Promise<void> =>
		api.post(`/worktrees/${id}/comments/send`).then(props.sent);

	return (
		<div class="row waiting-comments">
			<Icon name="chat" />
			<a class="grow clip" href={linkTo(id, "changes")}>
				{count(comments, "review comment")} to send
			</a>
			<Button busy={busy} onClick={() => run(send)}>
				Send to the agent
			</Button>
		</div>
	);
}

export function ChatBox(props: { worktree: Worktree; sent(): void }): VNode {
	const { worktree } = props;
	const { id, project, agent, state } = worktree;
	const offers = useOffers(id);
	const inTurn = useChat().inTurn.value;
	const stopping = useAction();
	const post = (what: string, args?: object): Promise<unknown> =>
		api.post(`/worktrees/${id}/${what}`, args);
	const stop = (): void => void stopping.run(() => post("cancel"));
	const busy = inTurn || state === "working";

	useCommands([
		busy && {
			title: "Stop the agent",
			group: "Chat",
			keys: "mod+.",
			run: stop,
		},
		!busy && {
			title: "Undo the last rewind",
			group: "Chat",
			run: () => undoRewind(id),
		},
	]);
	return (
		<MessageBox
			draft={id}
			cards={cardsOf(project, id)}
			placeholder={
				busy
					? "Queue a message, or steer this turn"
					: `Message ${agentName(agent)}`
			}
			files={`/worktrees/${id}`}
			offers={offers}
			send={(message, steer) =>
				post("messages", { ...message, steer }).then(props.sent)
			}
			turn={
				busy
					? { stop, stopping: stopping.busy, escape: state === "working" }
					: undefined
			}
			above={worktree.comments > 0 && <Comments {...props} />}
		>
			<ModeMenu
				mode={worktree.mode}
				pick={(mode) => post("mode", { mode }).catch(report)}
			/>
			<OfferMenu
				label="Model"
				agent={agentName(agent)}
				offer={offers.model}
				value={worktree.model ?? offers.model?.current}
				pick={(model) => post("model", { model }).catch(report)}
			/>
			<OfferMenu
				label="Effort"
				offer={offers.effort}
				value={worktree.effort ?? offers.effort?.current}
				pick={(effort) => post("model", { effort }).catch(report)}
			/>
			<ContextUsed />
		</MessageBox>
	);
}
