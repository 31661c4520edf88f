// The agent's tool calls.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Code } from "../code/Code";
import { count } from "../core/format";
import { Exposed } from "../kit/Exposed";
import type { IconName } from "../kit/Icon";
import { lazy } from "../kit/lazy";
import { useChat } from "./context";
import { Disclosure, Output } from "./Disclosure";
import type { Call } from "./events";
import type { Run, Use } from "./fold";
import { fileLink, relative } from "./paths";

const Edit = lazy("the diff", async () => (await import("../code/Edit")).Edit);

const ICONS: Record<string, IconName> = {
	read: "file",
	edit: "edit",
	delete: "trash",
	move: "forward",
	search: "search",
	execute: "terminal",
	fetch: "globe",
	think: "plan",
};

const unfinished = ({ status }: Call): boolean =>
	status !== "completed" && status !== "failed";

// A call that was cut off never says so.
function useRunning(uses: Use[]): boolean {
	const { log, inTurn } = useChat();

	return uses.some(
		({ call, since }) =>
			unfinished(call.value) && inTurn.value && since > log.turnStart.value,
	);
}

function Details({ use }: { use: Use }): VNode {
	const chat = useChat();
	const { title, command, diffs, output } = use.call.value;

	// Its command and diffs came with its first events.
	useEffect(() => {
		chat.log.seek(() => use.since < chat.log.firstTurnStart);
	}, []);

	return (
		<div class="framed">
			{command && <Code text={command} language="sh" exposed />}
			{diffs?.map((diff) => (
				<div key={diff.path}>
					<a class="mono muted edited" href={fileLink(diff.path, chat, true)}>
						{relative(diff.path, chat.path)}
					</a>
					<Edit {...diff} exposed />
				</div>
			))}
			{output && <Output text={output} />}
			{!command && !diffs?.length && !output && <Output text={title} />}
		</div>
	);
}

function ToolCall({ use }: { use: Use }): VNode {
	const { title, kind, status } = use.call.value;
	const running = useRunning([use]);
	const failed = status === "failed";
	const icon = Object.hasOwn(ICONS, kind) ? ICONS[kind] : undefined;

	return (
		<Disclosure
			of={use}
			icon={running ? "busy" : (icon ?? "settings")}
			tone={failed && "red"}
			title={
				<bdi class={kind === "execute" ? "mono" : ""}>
					<Exposed text={relative(title || kind, useChat().path)} />
				</bdi>
			}
			aside={failed && <span class="badge red">Failed</span>}
		>
			{() => <Details use={use} />}
		</Disclosure>
	);
}

function summary(calls: Call[]): string {
	const reads = calls.filter(({ kind }) => kind === "read").length;
	const searches = calls.length - reads;

	if (reads === 0) return `Searched ${count(searches, "time")}`;
	if (searches === 0) return `Read ${count(reads, "file")}`;
	return `Read ${count(reads, "file")} and searched ${searches > 1 ? `${searches} times` : "once"}`;
}

export function Tools({ run }: { run: Run }): VNode {
	const uses = run.uses.value;
	const running = useRunning(uses);
	const calls = uses.map(({ call }) => call.value);
	const failed = calls.filter(({ status }) => status === "failed").length;
	const rows = (): VNode[] =>
		uses.map((use) => <ToolCall key={use.since} use={use} />);

	if (uses.length === 1) return <>{rows()}</>;
	return (
		<Disclosure
			of={run}
			icon={running ? "busy" : "search"}
			title={summary(calls)}
			aside={failed > 0 && <span class="badge red">{failed} failed</span>}
		>
			{rows}
		</Disclosure>
	);
}
