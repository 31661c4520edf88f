// What the walls refused, and the way to allow it.

import type { VNode } from "preact";
import { explain } from "../core/api";
import { useAction, useQuery } from "../core/query";
import { version } from "../core/store";
import { Button } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { changeRule, type Kind, type Rule } from "../walls/account";
import { useChat } from "./context";
import type { Refused } from "./events";
import { relative } from "./paths";

const WHAT = {
	network: "a connection to",
	write: "a write to",
	command: "the command",
};

interface Remedy {
	state: "closed" | "allowed" | "muted" | "fixed";
	kind: "host" | "write" | null;
	value: string | null;
	why: string | null;
}

function Choices(props: { remedy: Remedy; changed(): void }): VNode {
	const { kind, value, state } = props.remedy;
	const chat = useChat();
	const { busy, run } = useAction();
	const add =
		(scope: Rule["scope"], as: Kind | null = kind) =>
		() =>
			run(async () => {
				if (as && value)
					await changeRule("post", chat, { kind: as, value, scope });
				props.changed();
			});

	return (
		<>
			{kind === "write" && (
				<p class="small">
					Allowing opens <code>{value}</code> to writing, and stops the agent
					until your next message.
				</p>
			)}
			<div class="row choices">
				<Button busy={busy} onClick={add("worktree")}>
					Allow for this worktree
				</Button>
				<Menu
					label="More choices"
					icon="more"
					items={[{ label: "Allow for the project", run: add("project") }]}
				/>
				{kind === "host" && state !== "muted" && (
					<Button look="quiet" disabled={busy} onClick={add("project", "mute")}>
						Don’t ask again
					</Button>
				)}
				{state === "muted" && <span class="small muted">Not asked again</span>}
			</div>
		</>
	);
}

export function Refusal({ event }: { event: Refused }): VNode {
	const { what, target, reason } = event;
	const { id, path, archived } = useChat();
	const { data, retry } = useQuery<Remedy>(
		what === "command" || archived.value ? null : `/worktrees/${id}/remedy`,
		{ what, target },
		version("walls", id) + version("policy"),
	);
	const allowed = data?.state === "allowed";

	return (
		<div class="refusal">
			<Icon name="walls" class={allowed ? "green" : "amber"} />
			<div class="grow">
				<p>
					Refused {WHAT[what]}{" "}
					<bdi class="mono">
						<Exposed text={relative(target, path)} />
					</bdi>
				</p>
				<p class="small muted">
					{allowed ? "It is allowed now." : explain(data?.why ?? reason)}
				</p>
				{(data?.state === "closed" || data?.state === "muted") && (
					<Choices remedy={data} changed={retry} />
				)}
			</div>
		</div>
	);
}
