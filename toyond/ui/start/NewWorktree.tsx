// Starting a worktree, or several variants, with a first message.

import "./start.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { showSignIn } from "../agents/showSignIn";
import { MessageBox } from "../chat/MessageBox";
import { type Offers, useOffers } from "../chat/offers";
import type { Outgoing } from "../chat/outgoing";
import { ModeMenu, OfferMenu } from "../chat/Settings";
import { api } from "../core/api";
import { remembered } from "../core/remember";
import { go, linkTo, route } from "../core/route";
import { adopt, agents, cardsOf, forbiddenBy, listed } from "../core/store";
import type { Agent, Mode, Project, Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { Notice } from "../kit/Status";
import { AskForOffers } from "./AskForOffers";
import { type Origin, OriginMenu, type Spread, VariantsMenu } from "./choices";

interface Tuning {
	model?: string;
	effort?: string;
}

const lastAgent = remembered("agent", "");

function standing({ installed, signedIn }: Agent): string | undefined {
	if (!installed)
		return signedIn ? "Not installed" : "Not installed or signed in";
	return signedIn ? undefined : "Not signed in";
}

function Readiness({ agent }: { agent: Agent }): VNode | null {
	const { id, name, installed, signedIn } = agent;

	if (installed && signedIn) return null;
	return (
		<Notice
			tone={signedIn ? "blue" : "amber"}
			action={
				!signedIn && <Button onClick={() => showSignIn(id)}>Sign in</Button>
			}
		>
			{!signedIn && `You are not signed in to ${name}. `}
			{!installed &&
				`${signedIn ? name : "It"} is not installed yet, and is fetched on first use.`}
		</Notice>
	);
}

async function create(args: object, count: number): Promise<void> {
	const here = route.peek();
	const made =
		count > 1
			? await api.post<Worktree[]>("/variants", { ...args, count })
			: [await api.post<Worktree>("/worktrees", args)];

	made.forEach(adopt);
	if (made[0] && route.peek() === here) go(linkTo(made[0].id));
}

// It has the agent's offers.  One that could not be made is listed as failed
// for a moment, and then is gone.
function latest(like: (worktree: Worktree) => boolean): string | undefined {
	const all = listed.value.filter(
		(w) => w.state !== "preparing" && w.state !== "failed" && like(w),
	);

	return (all.find(({ state }) => state === "idle") ?? all[0])?.id;
}

function usualAgent(known: Agent[]): Agent | undefined {
	return (
		known.find(({ id }) => id === lastAgent.value) ??
		known.find(({ signedIn }) => signedIn) ??
		known[0]
	);
}

function AgentMenu(props: { agent?: Agent; onChange(): void }): VNode {
	const { agent } = props;

	return (
		<Menu
			label="Agent"
			items={(agents.value ?? []).map((one) => ({
				label: one.name,
				hint: standing(one),
				checked: one === agent,
				run() {
					lastAgent.value = one.id;
					props.onChange();
				},
			}))}
		>
			<bdi>{agent?.name ?? "None"}</bdi>
		</Menu>
	);
}

function TuningMenus(props: {
	offers: Offers;
	tuning: Tuning;
	pick(tuning: Tuning): void;
}): VNode {
	const { offers, tuning } = props;

	return (
		<>
			{(["model", "effort"] as const).map((what) => (
				<OfferMenu
					label={what === "model" ? "Model" : "Effort"}
					offer={offers[what]}
					value={tuning[what]}
					usual={`Usual ${what}`}
					pick={(value) => props.pick({ ...tuning, [what]: value })}
				/>
			))}
		</>
	);
}

function Heading({ project }: { project: Project }): VNode {
	return (
		<>
			<h2>
				What should change in <bdi>{project.name}</bdi>?
			</h2>
			<p class="muted">
				The agent gets its own branch and sandbox. Nothing lands until you say
				so.
			</p>
		</>
	);
}

function Obstacles({ team }: { team: Agent[] }): VNode {
	return (
		<>
			{team.map((one) => (
				<Readiness key={one.id} agent={one} />
			))}
			{agents.value?.length === 0 && (
				<Notice tone="red">
					This machine’s policy allows no agent. Run toyonctl doctor to see
					which file says so.
				</Notice>
			)}
		</>
	);
}

export function NewWorktree({ project }: { project: Project }): VNode {
	const known = agents.value ?? [];
	const agent = usualAgent(known);
	const [picked, setMode] = useState<Mode>();
	const [tuning, setTuning] = useState<Tuning>({});
	const [origin, setOrigin] = useState<Origin>({});
	const [spread, setSpread] = useState<Spread>({ count: 1, others: [] });
	const mode = picked ?? (forbiddenBy("autoMode") ? "ask" : "auto");
	const others = known.filter(
		(a) => a !== agent && spread.others.includes(a.id),
	);
	const team = agent ? [agent, ...others] : [];
	const count = Math.max(spread.count, team.length);
	const inProject = (w: Worktree): boolean => w.project === project.path;
	const offers = useOffers(
		latest((w) => w.agent === agent?.id && inProject(w)),
		agent?.id,
	);
	const unheard =
		agent?.signedIn && count === 1 && !offers.model && !offers.commands;

	function send(message: Outgoing): Promise<void> {
		return create(
			{
				...message,
				...origin,
				...(others.length === 0 && tuning),
				project: project.path,
				agent: team.map(({ id }) => id).join(","),
				mode,
			},
			count,
		);
	}

	return (
		<div class="scroll">
			<div class="column stack start new-worktree">
				<Heading project={project} />
				<MessageBox
					draft={project.id}
					cards={cardsOf(project.path, null)}
					placeholder="Describe the work, and paste or drop pictures"
					files={`/projects/${project.id}`}
					offers={offers}
					send={send}
				>
					<ModeMenu mode={mode} pick={setMode} />
					<AgentMenu agent={agent} onChange={() => setTuning({})} />
					{unheard && (
						<AskForOffers
							project={project}
							agent={agent}
							args={{ ...origin, mode }}
						/>
					)}
					{others.length === 0 && (
						<TuningMenus offers={offers} tuning={tuning} pick={setTuning} />
					)}
				</MessageBox>
				<div class="row beginnings">
					<OriginMenu project={project} origin={origin} pick={setOrigin} />
					<VariantsMenu
						spread={{ count, others: others.map(({ id }) => id) }}
						agents={known.filter((one) => one !== agent)}
						pick={setSpread}
					/>
				</div>
				<Obstacles team={team} />
			</div>
		</div>
	);
}
