// What is shown in place of the workbench.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { useQuery } from "../core/query";
import { go, linkTo, route } from "../core/route";
import { adopt, listed, projects, removed } from "../core/store";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { lazy } from "../kit/lazy";
import { Empty, Loading } from "../kit/Status";
import { NewWorktree } from "../start/NewWorktree";
import { RailButton } from "./RailButton";

const OpenProject = lazy(
	"the folders",
	async () => (await import("../start/OpenProject")).OpenProject,
);

const Archive = lazy(
	"the archive",
	async () => (await import("./Archive")).Archive,
);

function Gone({ what }: { what: string }): VNode {
	return (
		<Empty
			icon="search"
			title={`There is no such ${what}`}
			action={<Button onClick={() => go("#/")}>Go to your work</Button>}
		>
			It may have been deleted.
		</Empty>
	);
}

// The event stream does not start with the archived ones.
function Unlisted({ id }: { id: string }): VNode {
	const { data, error } = useQuery<Worktree>(`/worktrees/${id}`);

	useEffect(() => {
		if (data) adopt(data);
		if (data && data.id !== id) go(linkTo(data.id), "replace");
	}, [data]);
	return error ? <Gone what="worktree" /> : <Loading what="the worktree" />;
}

// With nothing asked for, the work that was last touched.
function Home(): null {
	const [latest] = listed.value.toSorted((a, b) => b.updated - a.updated);
	const [project] = projects.value ?? [];

	// At once, or it could undo a link that was followed meanwhile.
	useLayoutEffect(() => {
		const start = project ? `#/new/${project.id}` : "#/open";

		go(latest ? linkTo(latest.id) : start, "replace");
	}, []);
	return null;
}

function content(): [title: string, VNode] {
	const { page, id } = route.value;
	const project = projects.value?.find((one) => one.id === id);

	if (projects.value === undefined)
		return ["Toyon", <Loading what="your projects" />];
	if (removed.has(id)) return ["Worktree", <Gone what="worktree" />];
	if (page === "w") return ["Worktree", <Unlisted key={id} id={id} />];
	if (page === "open") return ["Open a project", <OpenProject />];
	if (page === "archive") return ["Archive", <Archive />];
	if (page !== "new") return ["Toyon", <Home />];
	return [
		"New worktree",
		project ? (
			<NewWorktree key={id} project={project} />
		) : (
			<Gone what="project" />
		),
	];
}

export function Page(): VNode {
	const [title, shown] = content();

	return (
		<div class="pane">
			<div class="toolbar header">
				<RailButton />
				<h1>{title}</h1>
			</div>
			{shown}
		</div>
	);
}
