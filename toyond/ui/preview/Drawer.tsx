// Below a preview: its page's errors, or its server's log.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { Log, useLog } from "./Log";
import { ofErrors, ofLog, quote, traceOf } from "./quotes";
import type { Server } from "./servers";
import type { CountedError, Visit } from "./visit";

function Drawer(props: {
	title: string;
	actions: ComponentChildren;
	onSend?(): void;
	onClose(): void;
	children: ComponentChildren;
}): VNode {
	return (
		<section class="pane preview-drawer" aria-label={props.title}>
			<div class="toolbar">
				<h2 class="grow clip">{props.title}</h2>
				{props.actions}
				<Button
					icon={phone.value ? undefined : "chat"}
					disabled={!props.onSend}
					onClick={props.onSend}
				>
					{phone.value ? "To the agent…" : "Send to the agent…"}
				</Button>
				<Button icon="close" label="Close" onClick={props.onClose} />
			</div>
			{props.children}
		</section>
	);
}

function ErrorRow(props: { error: CountedError; origin: string }): VNode {
	const { error, origin } = props;

	return (
		<details class="preview-error">
			<summary class="row">
				<Icon name="failed" class="red" />
				<bdi class="grow clip mono">{error.message.replaceAll(origin, "")}</bdi>
				{error.count > 1 && <span class="badge">{error.count}×</span>}
				<span class="muted small">{error.kind}</span>
			</summary>
			<pre class="muted">{traceOf(error).replaceAll(origin, "")}</pre>
		</details>
	);
}

export function Errors(props: {
	worktree: Worktree;
	visit: Visit;
	onClose(): void;
}): VNode {
	const { worktree, visit } = props;
	const errors = visit.errors.value;
	const send = () => quote(worktree.id, ofErrors(errors));

	function clear(): void {
		visit.errors.value = [];
	}

	return (
		<Drawer
			title="Page errors"
			actions={<Button icon="trash" label="Clear" onClick={clear} />}
			onSend={errors.length > 0 ? send : undefined}
			onClose={props.onClose}
		>
			<div class="scroll">
				{errors.map((error) => (
					<ErrorRow
						key={error.message + error.stack}
						error={error}
						origin={new URL(visit.home).origin}
					/>
				))}
				{errors.length === 0 && (
					<p class="empty muted">None since the page was loaded.</p>
				)}
			</div>
		</Drawer>
	);
}

export function ServerLog(props: {
	worktree: Worktree;
	server: Server;
	visit?: Visit;
	onClose(): void;
}): VNode {
	const { worktree, server, visit } = props;
	const [asked, setAsked] = useState(0);
	const fresh = `${asked} ${visit?.loads.value} ${visit?.errors.value.length}`;
	const log = useLog(worktree, server, fresh);

	return (
		<Drawer
			title={`Log of ${server.name}`}
			actions={
				<Button
					icon="reload"
					label="Read again"
					onClick={() => setAsked(asked + 1)}
				/>
			}
			onSend={log ? () => quote(worktree.id, ofLog(server, log)) : undefined}
			onClose={props.onClose}
		>
			<Log text={log} />
		</Drawer>
	);
}
