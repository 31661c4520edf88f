// Taking a project off the rail.

import type { VNode } from "preact";
import { api } from "../core/api";
import { go } from "../core/route";
import { projects } from "../core/store";
import type { Project } from "../core/types";
import { Confirm } from "../kit/Confirm";

export function CloseProject({ project }: { project: Project }): VNode {
	async function close(): Promise<void> {
		await api.delete("/projects", { path: project.path, cancel: true });

		// The news may come later, and the page would go back to this project.
		projects.value = projects.value?.filter(({ id }) => id !== project.id);
		go("#/", "replace");
	}

	return (
		<Confirm title="Close this project?" verb="Close project" work={close}>
			<p>
				The agents of “<bdi>{project.name}</bdi>” stop, and its worktrees go to
				the archive with all their work and chats. You can open it again.
			</p>
		</Confirm>
	);
}
