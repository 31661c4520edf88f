// The projects and their worktrees.

import type { VNode } from "preact";
import { ago } from "../core/format";
import { remembered } from "../core/remember";
import { go, linkTo, route } from "../core/route";
import { agentName, cardsOf, listed, projectsByName } from "../core/store";
import type { Project, Worktree } from "../core/types";
import { Button, Keys } from "../kit/Button";
import { showDialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { Tally } from "../kit/Status";
import { copy } from "../kit/Toasts";
import { CloseProject } from "./CloseProject";
import { showPalette, showSettings } from "./dialogs";
import { RailFoot } from "./RailFoot";
import { StateMark, standing } from "./StateMark";

const folded = remembered<string[]>("folded", []);

function isCurrent(page: string, id: string): "page" | undefined {
	return route.value.page === page && route.value.id === id
		? "page"
		: undefined;
}

function Entry({ worktree }: { worktree: Worktree }): VNode {
	const { id, title, changes, agent, updated, created } = worktree;
	const { label, tone } = standing(worktree);

	return (
		<li>
			<a class="item entry" href={linkTo(id)} aria-current={isCurrent("w", id)}>
				<StateMark worktree={worktree} />
				<span class="grow">
					<span class="row">
						<bdi class="grow clip title" title={title}>
							{title}
						</bdi>
						<span class="muted small">{ago(updated ?? created)}</span>
					</span>
					<span class="row small muted">
						<span class="grow clip">
							<span class={tone}>{label}</span> · {agentName(agent)}
						</span>
						{changes && changes.files > 0 && <Tally {...changes} />}
					</span>
				</span>
			</a>
		</li>
	);
}

function ProjectMenu({ project }: { project: Project }): VNode {
	const { name, path } = project;

	return (
		<Menu
			label={`More for ${name}`}
			icon="more"
			items={[
				{
					label: "Edit its settings…",
					icon: "settings",
					run: () => showSettings(path),
				},
				{
					label: "Copy the folder’s path",
					icon: "copy",
					run: () => copy(path),
				},
				{
					label: "Close project…",
					icon: "close",
					run: () => showDialog(<CloseProject project={project} />),
				},
			]}
		/>
	);
}

function Group({ project }: { project: Project }): VNode {
	const { id, name, path } = project;
	const open = !folded.value.includes(id);
	const all = listed.value.filter((worktree) => worktree.project === path);
	const unapproved = cardsOf(path, null).length > 0;

	function fold(): void {
		folded.value = open
			? [...folded.value, id]
			: folded.value.filter((other) => other !== id);
	}

	return (
		<li class="group">
			<div class="row">
				<button
					type="button"
					class="item grow name"
					title={path}
					aria-expanded={open}
					onClick={fold}
				>
					<bdi class="clip">{name}</bdi>
					<Icon name={open ? "down" : "right"} />
				</button>
				<ProjectMenu project={project} />
				<Button
					icon="plus"
					label={`New worktree in ${name}`}
					onClick={() => go(`#/new/${id}`)}
				/>
			</div>
			<ul>
				{(unapproved || (open && all.length === 0)) && (
					<li>
						<a
							class={unapproved ? "item amber" : "item muted"}
							href={`#/new/${id}`}
							aria-current={isCurrent("new", id)}
						>
							<Icon name={unapproved ? "question" : "edit"} />
							{unapproved ? "Review its settings" : "Start a worktree"}
						</a>
					</li>
				)}
				{all
					.filter(({ state }) => open || state === "waiting")
					.map((worktree) => (
						<Entry key={worktree.id} worktree={worktree} />
					))}
			</ul>
		</li>
	);
}

export function Rail(): VNode {
	return (
		<nav class="rail pane" aria-label="Projects">
			<div class="row brand">
				<img src="/icon.svg" alt="" width="20" height="20" />
				<span class="grow">Toyon</span>
				<Button
					icon="folder"
					label="Open a project"
					keys="alt+o"
					onClick={() => go("#/open")}
				/>
			</div>
			<button type="button" class="item finder muted" onClick={showPalette}>
				<Icon name="search" />
				<span class="grow">Go to or run…</span>
				<Keys keys="mod+k" />
			</button>
			<ul class="scroll">
				{projectsByName.value.map((project) => (
					<Group key={project.id} project={project} />
				))}
			</ul>
			<RailFoot />
		</nav>
	);
}
