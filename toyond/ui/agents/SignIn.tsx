// Signing in to an agent, and out.

import "./agents.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api } from "../core/api";
import { useAction } from "../core/query";
import { agentName, agents, forbiddenBy } from "../core/store";
import type { Agent } from "../core/types";
import { Button, Segmented } from "../kit/Button";
import { closeDialog, Dialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";
import { toast } from "../kit/Toasts";
import { Login } from "./Login";

type Way = "account" | "key";

const WAYS: { value: Way; label: string }[] = [
	{ value: "account", label: "Account" },
	{ value: "key", label: "API key" },
];

function SignedIn({ agent }: { agent: Agent }): VNode {
	const { busy, error, run } = useAction("inline");
	const signOut = () => run(() => api.delete(`/agents/${agent.id}/login`));

	return (
		<Notice
			tone={error ? "red" : "green"}
			action={
				<Button busy={busy} onClick={signOut}>
					Sign out
				</Button>
			}
		>
			{error ?? "You are signed in. Signing in again replaces that."}
		</Notice>
	);
}

function Ways(props: {
	barredBy?: string;
	way: Way;
	onChange(way: Way): void;
}): VNode {
	if (props.barredBy)
		return (
			<Notice tone="amber">
				The managed policy forbids signing in to a personal Claude plan (
				<code>planSignIn</code> in <code>{props.barredBy}</code>). Use an API
				key.
			</Notice>
		);
	return (
		<div class="signin-ways">
			<Segmented
				label="Sign in with"
				value={props.way}
				choices={WAYS}
				onChange={props.onChange}
			/>
		</div>
	);
}

function Field(props: {
	label: string;
	type: "password" | "url";
	placeholder?: string;
	required?: boolean;
	value: string;
	onInput(value: string): void;
}): VNode {
	const { label, type, onInput, ...rest } = props;

	return (
		<label class="signin-field">
			{label}
			<input
				{...rest}
				{...(type === "url" ? { type: "url" } : { type: "password" })}
				class="field"
				autocomplete="off"
				onInput={({ currentTarget }) => onInput(currentTarget.value.trim())}
			/>
		</label>
	);
}

interface Key {
	key: string;
	gateway: string;
}

function KeyFields(props: {
	agent: Agent;
	typed: Key;
	onInput(typed: Key): void;
}): VNode {
	const { agent, typed, onInput } = props;

	return (
		<>
			<Field
				label="API key"
				type="password"
				required
				value={typed.key}
				onInput={(key) => onInput({ ...typed, key })}
			/>
			<Field
				label="Gateway (optional)"
				type="url"
				placeholder="https://llm.example.com"
				value={typed.gateway}
				onInput={(gateway) => onInput({ ...typed, gateway })}
			/>
			<p class="muted small">
				The key is stored on Toyon’s machine and given to {agent.name} alone.
				Dev servers and terminals cannot read it.
			</p>
		</>
	);
}

function done({ name }: Agent): void {
	closeDialog();
	toast(`Signed in to ${name}`);
}

function ChooseWay(props: { agent: Agent; onAccount(): void }): VNode {
	const { agent } = props;
	const barredBy =
		agent.id === "claude" ? forbiddenBy("planSignIn") : undefined;
	const [wanted, setWay] = useState<Way>("account");
	const way = barredBy ? "key" : wanted;
	const [typed, setTyped] = useState<Key>({ key: "", gateway: "" });
	const { busy, error, run } = useAction("inline");

	async function submit(): Promise<void> {
		const args = { key: typed.key, gateway: typed.gateway || undefined };

		if (way === "account") props.onAccount();
		else if (await run(() => api.post(`/agents/${agent.id}/key`, args)))
			done(agent);
	}

	return (
		<Dialog
			title={`Sign in to ${agent.name}`}
			onSubmit={submit}
			footer={
				<>
					<Button onClick={closeDialog}>Cancel</Button>
					<Button submit autofocus look="primary" busy={busy}>
						{way === "account" ? "Sign in" : "Save the key"}
					</Button>
				</>
			}
		>
			{agent.signedIn && <SignedIn agent={agent} />}
			<Ways barredBy={barredBy} way={way} onChange={setWay} />
			{way === "account" ? (
				<p>
					{agent.name} signs you in itself, in a sandbox of its own. All your
					worktrees then share that login.
					{!agent.installed && " It is installed from npm first."}
				</p>
			) : (
				<KeyFields agent={agent} typed={typed} onInput={setTyped} />
			)}
			{error && way === "key" && <Notice tone="red">{error}</Notice>}
		</Dialog>
	);
}

export function SignIn(props: { agent: string }): VNode {
	const agent = agents.value?.find(({ id }) => id === props.agent);
	const title = `Sign in to ${agentName(props.agent)}`;
	const [begun, setBegun] = useState(false);

	if (!agent)
		return (
			<Dialog title={title}>
				<Notice tone="amber">
					This machine has no such agent, or its managed policy turns it off.
					Pick another.
				</Notice>
			</Dialog>
		);
	if (!begun)
		return <ChooseWay agent={agent} onAccount={() => setBegun(true)} />;
	return (
		<Dialog
			title={title}
			look="wide"
			footer={<Button onClick={() => setBegun(false)}>Back</Button>}
		>
			<Login agent={agent} onDone={() => done(agent)} />
		</Dialog>
	);
}
