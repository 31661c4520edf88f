// A worktree's terminals.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { LEAVE_KEYS, useCommands } from "../core/commands";
import { type Answer, useAction, useQuery } from "../core/query";
import { version } from "../core/store";
import type { Worktree } from "../core/types";
import { Button, Keys } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { Empty, Loading, Notice, Pending } from "../kit/Status";
import { report } from "../kit/Toasts";
import { lookAgain } from "../review/shown";
import { Screen } from "./Screen";

const NEW_KEYS = "alt+t";
const RESIZE_MS = 80;
const LOOK_MS = 2000;

interface Shell {
	id: number;
	exit: number | null;
}

// By worktree, the terminal that was last in front.
const fronts = new Map<string, number>();

let looking = false;

// A command that prints, if only the next prompt, may have changed files.
function lookSoon(): void {
	if (looking) return;
	looking = true;
	setTimeout(() => {
		looking = false;
		if (!document.hidden) lookAgain();
	}, LOOK_MS);
}

function ShellScreen(props: {
	path: string;
	isNew: boolean;
	shown: boolean;
	focus: number;
	onEnd(): void;
}): VNode {
	const { path, shown } = props;
	const [error, setError] = useState<string | null>(null);
	const [tries, setTries] = useState(0);
	const timer = useRef<number | undefined>(undefined);

	// Whatever makes this fail ends the stream too, which is what shows.
	function resize(rows: number, columns: number): void {
		const tell = () =>
			api.post(`${path}/resize`, { rows, columns }).catch(() => {});

		clearTimeout(timer.current);
		timer.current = setTimeout(tell, timer.current ? RESIZE_MS : 0);
	}

	function retry(): void {
		setError(null);
		setTries(tries + 1);
	}

	useEffect(() => () => clearTimeout(timer.current), []);
	return (
		<>
			<Screen
				key={tries}
				path={`${path}/attach`}
				kind={props.isNew && tries === 0 ? "new shell" : "shell"}
				shown={shown}
				focus={props.focus}
				onSize={resize}
				onOutput={lookSoon}
				onEnd={(why) => {
					setError(why);
					props.onEnd();
				}}
			/>
			{shown && error && (
				<Notice
					tone="red"
					action={<Button onClick={retry}>Attach again</Button>}
				>
					{explain(error)}
				</Notice>
			)}
		</>
	);
}

function ShellTab(props: {
	shell: Shell;
	front: boolean;
	onShow(): void;
	onClose(): void;
}): VNode {
	const { id, exit } = props.shell;

	return (
		<li class={props.front ? "row front" : "row"}>
			<button
				type="button"
				class="row"
				aria-current={props.front}
				onClick={props.onShow}
			>
				<Icon name="terminal" />
				Shell {id}
				{exit !== null && <span class="badge">exited</span>}
			</button>
			<Button
				icon="close"
				label={`Close shell ${id}`}
				onClick={props.onClose}
			/>
		</li>
	);
}

interface Shells {
	path: string;
	answer: Answer<Shell[]>;
	shells?: Shell[];
	front?: Shell;
	busy: boolean; // opening one
	opened?: number; // the last that this page opened
	focus: number; // changes when the front one should take the focus
	show(id: number): void;
	open(): void;
	close(shell: Shell): void;
	refocus(): void;
}

function useShells(worktree: Worktree): Shells {
	const path = `/worktrees/${worktree.id}/terminals`;
	const answer = useQuery<Shell[]>(path, {}, version("terminals", worktree.id));
	const [closing, setClosing] = useState<Shell>();
	const shells = answer.data?.filter((shell) => shell !== closing);
	const action = useAction();
	const [focus, setFocus] = useState(0);
	const [opened, setOpened] = useState<number>();
	const front =
		shells?.find(({ id }) => id === fronts.get(worktree.id)) ?? shells?.at(-1);
	const refocus = (): void => setFocus((n) => n + 1);

	function show(id: number): void {
		fronts.set(worktree.id, id);
		refocus();
	}

	function open(): void {
		action.run(async () => {
			const { id } = await api.post<Shell>(path);

			setOpened(id);
			show(id);
		});
	}

	function close(shell: Shell): void {
		setClosing(shell);
		api.delete(`${path}/${shell.id}`).catch(report).finally(answer.retry);
	}

	// Whoever comes here and finds none wants one.
	useEffect(() => {
		if (shells?.length === 0) open();
	}, [shells === undefined]);

	const state = { path, answer, shells, front, opened, focus };
	return { ...state, busy: action.busy, show, open, close, refocus };
}

function NoTerminal({ open }: { open(): void }): VNode {
	return (
		<Empty
			icon="terminal"
			title="No terminal is open"
			action={
				<Button look="primary" icon="plus" onClick={open}>
					New terminal
				</Button>
			}
		>
			A terminal runs your shell in this worktree, inside its walls. It goes on
			when you close the page.
		</Empty>
	);
}

function TerminalBar({ all }: { all: Shells }): VNode {
	const { shells = [], front, show, open, close } = all;

	return (
		<div class="toolbar">
			<ul class="row terminal-tabs" aria-label="Terminals">
				{shells.map((shell) => (
					<ShellTab
						key={shell.id}
						shell={shell}
						front={shell === front}
						onShow={() => show(shell.id)}
						onClose={() => close(shell)}
					/>
				))}
			</ul>
			<Button icon="plus" label="New terminal" keys={NEW_KEYS} onClick={open} />
			<span class="grow" />
			<span class="row muted small terminal-hint">
				<Keys keys={LEAVE_KEYS} /> leaves
			</span>
		</div>
	);
}

export function Terminals({ worktree }: { worktree: Worktree }): VNode {
	const all = useShells(worktree);
	const { path, answer, shells, front, busy, opened, focus } = all;
	const { open, close, refocus } = all;

	useCommands([
		{ title: "New terminal", group: "Terminal", keys: NEW_KEYS, run: open },
		front && {
			title: "Close the terminal",
			group: "Terminal",
			run: () => close(front),
		},
		{
			title: "Leave or enter the terminal",
			group: "Terminal",
			keys: LEAVE_KEYS,
			run: refocus,
		},
	]);

	if (!shells) return <Pending what="the terminals" answer={answer} />;
	if (!front && busy) return <Loading what="a shell" />;
	if (!front) return <NoTerminal open={open} />;
	return (
		<div class="pane terminals">
			<TerminalBar all={all} />
			{shells.map((shell) => (
				<ShellScreen
					key={shell.id}
					path={`${path}/${shell.id}`}
					isNew={busy || shell.id === opened}
					shown={shell === front}
					focus={focus}
					onEnd={answer.retry}
				/>
			))}
			{front.exit !== null && (
				<Notice
					tone={front.exit === 0 ? "blue" : "amber"}
					action={<Button onClick={() => close(front)}>Close</Button>}
				>
					The shell exited with code {front.exit}.
				</Notice>
			)}
		</div>
	);
}
