// A worktree's chat: its transcript, what is going on, and the message box.

import "./chat.css";

import { computed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { useAction } from "../core/query";
import { agentName, epoch, worktrees } from "../core/store";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Icon, Spinner } from "../kit/Icon";
import { Empty, Loading, Notice } from "../kit/Status";
import { restore } from "../shell/deeds";
import { ChatBox } from "./ChatBox";
import { type ChatScope, Scope, useChat } from "./context";
import { Disclosure } from "./Disclosure";
import { Log } from "./log";
import { Markdown } from "./Markdown";
import { Folder } from "./paths";
import { Sent } from "./Sent";
import { SetupFailed } from "./SetupFailed";
import { Keeper } from "./scroll";
import { Transcript } from "./Transcript";

interface Props {
	worktree: Worktree;
}

function scopeOf({ id, path, project }: Worktree): ChatScope {
	const log = new Log(id);
	const state = computed(() => worktrees.value.get(id)?.state);

	return {
		...{ id, path, project, log },
		archived: computed(() => state.value === "archived"),
		inTurn: computed(
			() =>
				(state.value === "working" || state.value === "waiting") &&
				(log.boundary.value?.type ?? "turn_end") !== "turn_end",
		),
	};
}

function activity(worktree: Worktree, starting: boolean): string | undefined {
	const { state, check, agent } = worktree;

	if (state === "preparing") return "Setting up the worktree…";
	if (check?.state === "running") return "Running the check…";
	if (state !== "working") return undefined;
	return starting ? `Starting ${agentName(agent)}…` : "Working…";
}

// Between turns the first message that waits is the one being started.
function Pending({ worktree }: Props): VNode {
	const { log, inTurn } = useChat();
	const waiting = log.waiting.value;
	const next = inTurn.value ? undefined : waiting[0];
	const doing = activity(worktree, !!next);

	return (
		<>
			{next && (
				<div class="chat-row is-turn_start">
					<Sent key={next.seq} message={next} />
				</div>
			)}
			<div class="row muted activity" role="status">
				{doing && <Spinner />}
				{doing}
			</div>
			{waiting.slice(next ? 1 : 0).map((message) => (
				<div key={message.seq} class="chat-row">
					<Sent message={message} state="Queued" />
				</div>
			))}
		</>
	);
}

function Blank({ worktree }: Props): VNode {
	const { state, agent } = worktree;

	if (state === "archived")
		return <Empty icon="chat" title="Nothing was said here" />;
	return (
		<Empty icon="chat" title={`What should ${agentName(agent)} do?`}>
			{state === "preparing"
				? "Write now, and it starts when the worktree has been set up."
				: "Describe the work below. Type @ to name a file, and paste or drop pictures."}
		</Empty>
	);
}

function Plan({ text }: { text: string }): VNode {
	const open = useSignal(false);

	return (
		<div class="chat-plan">
			<Disclosure of={{ open }} icon="plan" title="This worktree’s plan">
				{() => (
					// biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
					<div class="plan-text" tabIndex={0}>
						<Markdown text={text} exposed />
					</div>
				)}
			</Disclosure>
		</div>
	);
}

function Archived({ worktree }: Props): VNode {
	const { busy, run } = useAction();

	return (
		<div class="row archived">
			<Icon name="archive" />
			<p class="grow">Archived, with all its work. Restore it to go on.</p>
			<Button
				look="primary"
				busy={busy}
				onClick={() => run(() => restore(worktree.id))}
			>
				Restore
			</Button>
		</div>
	);
}

function Body({ worktree, keeper }: Props & { keeper: Keeper }): VNode {
	const { log } = useChat();
	const unused =
		!log.boundary.value && !log.more.value && log.waiting.value.length === 0;

	if (!log.ready.value)
		return log.error.value ? <div class="pane" /> : <Loading what="the chat" />;
	return (
		<Transcript keeper={keeper}>
			<Pending worktree={worktree} />
			{unused && <Blank worktree={worktree} />}
		</Transcript>
	);
}

export function Chat({ worktree }: Props): VNode {
	const scope = useMemo(() => scopeOf(worktree), []);
	const keeper = useMemo(() => new Keeper(), []);
	const { log } = scope;
	const { state, plan, setupFailed } = worktree;
	const error = log.error.value;

	// Each new connection, and a restore, may mend what went wrong.
	useEffect(() => void log.open(), [epoch.value, state === "archived"]);
	useEffect(() => () => log.close(), []);

	return (
		<Scope.Provider value={scope}>
			<Folder.Provider value={scope}>
				{plan && <Plan text={plan} />}
				<Body worktree={worktree} keeper={keeper} />
				<div class="chat-column chat-foot">
					{error && (
						<Notice
							tone="red"
							action={<Button onClick={() => log.open()}>Try again</Button>}
						>
							Could not read the chat. {error}
						</Notice>
					)}
					{setupFailed && <SetupFailed worktree={worktree} />}
					{state === "archived" ? (
						<Archived worktree={worktree} />
					) : (
						<ChatBox worktree={worktree} sent={() => keeper.toEnd()} />
					)}
				</div>
			</Folder.Provider>
		</Scope.Provider>
	);
}
