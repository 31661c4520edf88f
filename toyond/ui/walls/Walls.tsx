// A worktree's walls: what they let through, what they refused, and who said so.

import "./walls.css";

import type { ComponentChildren, VNode } from "preact";
import { useCommands } from "../core/commands";
import { count } from "../core/format";
import { useAction, useQuery } from "../core/query";
import { version } from "../core/store";
import type { PolicySetting, Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { showDialog } from "../kit/Dialog";
import { Exposed } from "../kit/Exposed";
import { Icon, type IconName } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { Notice, Pending } from "../kit/Status";
import { showSettings } from "../shell/dialogs";
import { Allow } from "./Allow";
import {
	type Account,
	changeRule,
	type Host,
	type Kind,
	type Refusal,
	type Rule,
} from "./account";
import { Reach } from "./Reach";

const KINDS: Record<Kind, [icon: IconName, effect: string]> = {
	host: ["globe", "Can be reached"],
	read: ["file", "Can be read"],
	write: ["edit", "Can be written"],
	socket: ["sync", "Socket, open"],
	env: ["terminal", "Variable, passed in"],
	mute: ["bell", "Refused in silence"],
};

const SCOPES = {
	worktree: "in this worktree",
	project: "in the whole project",
	settings: "as the project’s settings say",
};

function Part(props: {
	title: string;
	about?: string;
	action?: ComponentChildren;
	children: ComponentChildren;
}): VNode {
	return (
		<section class="walls-part" aria-label={props.title}>
			<div class="row">
				<div class="grow">
					<h2>{props.title}</h2>
					{props.about && <p class="muted">{props.about}</p>}
				</div>
				{props.action}
			</div>
			{props.children}
		</section>
	);
}

function Entry(props: {
	icon: IconName;
	tone?: string;
	name: string;
	about: ComponentChildren;
	children?: ComponentChildren;
}): VNode {
	return (
		<li class="row walls-entry">
			<Icon name={props.icon} class={props.tone ?? "muted"} />
			<div class="grow">
				<bdi class="mono">
					<Exposed text={props.name} />
				</bdi>
				<p class="muted small">{props.about}</p>
			</div>
			{props.children}
		</li>
	);
}

function Refused(props: { worktree: Worktree; refusal: Refusal }): VNode {
	const { host, port, quiet, remedy } = props.refusal;
	const name = `${host}:${port}`;
	const rule = remedy.value;
	const { busy, run } = useAction();
	const add = (kind: Kind, value: string, scope: Rule["scope"]) => () =>
		run(() => changeRule("post", props.worktree, { kind, value, scope }));
	const times = count(props.refusal.count, "time");

	return (
		<Entry
			icon="failed"
			tone={quiet ? "muted" : "red"}
			name={name}
			about={[times, quiet && "muted", remedy.why].filter(Boolean).join(" · ")}
		>
			{rule !== null && (
				<Button busy={busy} onClick={add("host", rule, "worktree")}>
					Allow
				</Button>
			)}
			<Menu
				label={`More for ${name}`}
				icon="more"
				items={[
					rule !== null && {
						label: "Allow for the whole project",
						icon: "check",
						run: add("host", rule, "project"),
					},
					{
						label: "Mute",
						hint: "It stays refused, and out of the project’s chats",
						icon: "bell",
						disabled: quiet,
						run: add("mute", host, "project"),
					},
				]}
			/>
		</Entry>
	);
}

function Ruled(props: {
	worktree: Worktree;
	rule: Rule;
	barred: Host[];
}): VNode {
	const { worktree, rule } = props;
	const { busy, run } = useAction();
	const [icon, effect] = KINDS[rule.kind];
	const barred =
		rule.kind === "host" &&
		props.barred.some(({ host }) => host === rule.value);

	return (
		<Entry
			icon={icon}
			name={rule.value}
			about={
				barred
					? "Closed by the managed policy"
					: `${effect}, ${SCOPES[rule.scope]}`
			}
		>
			{rule.scope === "settings" ? (
				<Button
					label="To revoke it, edit the project’s settings"
					onClick={() => showSettings(worktree.project)}
				>
					Edit…
				</Button>
			) : (
				<Button
					busy={busy}
					onClick={() => run(() => changeRule("delete", worktree, rule))}
				>
					{rule.kind === "mute" ? "Unmute" : "Revoke"}
				</Button>
			)}
		</Entry>
	);
}

function Refusals(props: { worktree: Worktree; account: Account }): VNode {
	const { worktree, account } = props;
	const refused = account.refused
		.filter(({ remedy }) => remedy.state !== "allowed")
		.reverse();

	return (
		<Part title="Refused connections">
			<ul class="walls-box">
				{refused.map((refusal) => (
					<Refused
						key={`${refusal.host} ${refusal.port}`}
						worktree={worktree}
						refusal={refusal}
					/>
				))}
				{refused.length === 0 && (
					<li class="walls-entry muted">
						None. One that is refused shows here and in the chat.
					</li>
				)}
			</ul>
		</Part>
	);
}

function Rules(props: {
	worktree: Worktree;
	account: Account;
	onAllow(): void;
}): VNode {
	const { worktree, account } = props;

	return (
		<Part
			title="Your rules"
			action={
				<Button icon="plus" onClick={props.onAllow}>
					Allow…
				</Button>
			}
		>
			<ul class="walls-box">
				{account.rules.map((rule) => (
					<Ruled
						key={Object.values(rule).join(" ")}
						worktree={worktree}
						rule={rule}
						barred={account.barred}
					/>
				))}
				{account.rules.length === 0 && (
					<li class="walls-entry muted">
						None. Allow a host, a folder, a socket or a variable when the work
						needs one.
					</li>
				)}
			</ul>
		</Part>
	);
}

function wording({ key, value }: PolicySetting): string {
	if (Array.isArray(value)) return `${key}: ${value.join(", ") || "none"}`;
	return `${key}: ${value}`;
}

function Managed({ account }: { account: Account }): VNode {
	const { policy, barred } = account;
	const problem = policy.find((setting) => setting.problem)?.problem;

	return (
		<Part
			title="Fixed by the managed policy"
			about="Only this machine’s administrator can change these."
		>
			{problem && <Notice tone="red">{problem}</Notice>}
			<ul class="walls-box">
				{policy.map((setting) => (
					<Entry
						key={setting.key}
						icon="lock"
						name={wording(setting)}
						about={setting.file && `Set in ${setting.file}`}
					/>
				))}
			</ul>
			{barred.length > 0 && (
				<details class="muted small">
					<summary>
						It closes {count(barred.length, "host")} that would be open
					</summary>
					<p class="mono">{barred.map(({ host }) => host).join(", ")}</p>
				</details>
			)}
		</Part>
	);
}

export function Walls({ worktree }: { worktree: Worktree }): VNode {
	const { id, mode, state } = worktree;
	const answer = useQuery<Account>(
		`/worktrees/${id}/walls`,
		{},
		`${version("walls", id)} ${version("policy")} ${version("projects")} ${version("agents")} ${state === "preparing"}`,
	);
	const account = answer.data;
	const allow = () => showDialog(<Allow worktree={worktree} />);

	useCommands([
		{ title: "Allow through the walls", group: "Walls", run: allow },
	]);
	if (!account) return <Pending what="the walls" answer={answer} />;

	return (
		<div class="scroll">
			<div class="column walls">
				<Part
					title="Inside the walls"
					about="The agent, dev servers and terminals of this worktree get this much of your machine, and no more."
				>
					{mode === "plan" && (
						<Notice tone="blue">
							In plan mode the agent can only read the worktree.
						</Notice>
					)}
					<Reach account={account} root={worktree.path} />
				</Part>
				<Refusals worktree={worktree} account={account} />
				<Rules worktree={worktree} account={account} onAllow={allow} />
				{account.policy.length > 0 && <Managed account={account} />}
			</div>
		</div>
	);
}
