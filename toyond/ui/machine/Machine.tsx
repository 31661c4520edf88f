// What concerns the whole machine: agents, checks, policy and remote access.

import "./machine.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { showSignIn } from "../agents/showSignIn";
import { useQuery } from "../core/query";
import { agents, policy, update } from "../core/store";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { Notice, Pending } from "../kit/Status";
import { Browsers } from "./Browsers";

const BUILT_IN = ["claude", "codex", "opencode"];

function Agents(): VNode {
	return (
		<section>
			<h3>Agents</h3>
			<ul>
				{agents.value?.map(({ id, name, installed, signedIn }) => (
					<li key={id} class="row">
						<bdi class="grow clip">{name}</bdi>
						{!installed && <span class="badge">Installs when needed</span>}
						{BUILT_IN.includes(id) && signedIn && (
							<span class="badge green">Signed in</span>
						)}
						{BUILT_IN.includes(id) && (
							<Button onClick={() => showSignIn(id)}>
								{signedIn ? "Change" : "Sign in"}
							</Button>
						)}
					</li>
				))}
			</ul>
			<p class="muted small">
				Add any other ACP agent in <code>~/.toyon/agents.json</code>.
			</p>
		</section>
	);
}

function Checks(): VNode {
	const answer =
		useQuery<{ name: string; ok: boolean; detail: string }[]>("/doctor");

	if (!answer.data) return <Pending what="the checks" answer={answer} />;
	return (
		<ul>
			{answer.data.map(({ name, ok, detail }) => (
				<li key={name} class="row check">
					<Icon name={ok ? "check" : "failed"} class={ok ? "green" : "red"} />
					<span class="unseen">{ok ? "Passed" : "Failed"}</span>
					<span>{name}</span>
					<span class="muted small">{detail}</span>
				</li>
			))}
		</ul>
	);
}

function Doctor(): VNode {
	const [runs, setRuns] = useState(0);

	return (
		<section>
			<div class="row">
				<h3 class="grow">The walls</h3>
				<Button onClick={() => setRuns(runs + 1)}>Try them</Button>
			</div>
			{runs > 0 ? (
				<Checks key={runs} />
			) : (
				<p class="muted small">
					Toyon builds a sandbox, and tries to get through each of its walls.
				</p>
			)}
		</section>
	);
}

function Policy(): VNode | null {
	const set = policy.value?.filter(({ file }) => file !== null) ?? [];

	if (set.length === 0) return null;
	return (
		<section>
			<h3>Set by your administrator</h3>
			<ul>
				{set.map(({ key, value, file, problem }) => (
					<li key={key}>
						<code>
							{key}: {JSON.stringify(value)}
						</code>{" "}
						<span class={problem ? "red small" : "muted small"}>
							{problem ?? file}
						</span>
					</li>
				))}
			</ul>
		</section>
	);
}

export function Machine(): VNode {
	const { data } = useQuery<{ version: string }>("/status");

	return (
		<Dialog title="This machine" look="wide">
			<div class="machine">
				{update.value?.advice && (
					<Notice tone="blue">{update.value.advice}</Notice>
				)}
				<Agents />
				<Doctor />
				<Browsers />
				<Policy />
				<p class="muted small">Toyon {data?.version}</p>
			</div>
		</Dialog>
	);
}
