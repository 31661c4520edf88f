// The model's menu, for an agent that has never run.  It tells what it has only
// in a worktree, so the writing goes on there.

import type { VNode } from "preact";
import { api } from "../core/api";
import { draftOf, NO_DRAFT } from "../core/draft";
import { useAction } from "../core/query";
import { go, linkTo } from "../core/route";
import { adopt } from "../core/store";
import type { Agent, Project, Worktree } from "../core/types";
import { Menu } from "../kit/Menu";

const TITLE_MAX = 200;

export function AskForOffers(props: {
	project: Project;
	agent: Agent;
	args: object;
}): VNode {
	const { project, agent } = props;
	const asking = useAction();

	async function ask(): Promise<void> {
		const draft = draftOf(project.id);
		const made = await api.post<Worktree>("/worktrees", {
			...props.args,
			project: project.path,
			agent: agent.id,
			title: [...draft.value.text].slice(0, TITLE_MAX).join(""),
		});

		adopt(made);
		draftOf(made.id).value = draft.value;
		draft.value = NO_DRAFT;
		go(linkTo(made.id));
		await api.post(`/worktrees/${made.id}/offers`);
	}

	return (
		<Menu
			label="Model"
			items={[
				{
					label: `Ask ${agent.name} for its models and commands`,
					hint: "Makes the worktree now, and keeps your message unsent",
					disabled: asking.busy,
					run: () => asking.run(ask),
				},
			]}
		>
			Model
		</Menu>
	);
}
