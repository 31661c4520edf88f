// Opening a repository of this machine, or cloning one.

import "./start.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api } from "../core/api";
import { useAction, useQuery } from "../core/query";
import { go } from "../core/route";
import { projects } from "../core/store";
import type { Project } from "../core/types";
import { Button } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { Notice, Pending } from "../kit/Status";

interface Listing {
	path: string;
	parent: string | null;
	folders: { name: string; repository: boolean }[];
}

const isUrl = (text: string): boolean => /^[^/~][^/]*:/.test(text);

function Folders({ open }: { open(path: string): void }): VNode {
	const [path, setPath] = useState<string>();
	const answer = useQuery<Listing>("/folders", { path });
	const { data } = answer;
	const within = (name: string): string =>
		`${data?.path.replace(/\/$/, "")}/${name}`;

	return (
		<section class="pane folders" aria-label="Folders">
			<div class="toolbar">
				<Button
					icon="up"
					label="The folder above"
					disabled={data?.parent === null}
					onClick={() => setPath(data?.parent ?? undefined)}
				/>
				<bdi class="clip muted mono">{data?.path ?? path}</bdi>
			</div>
			{!data && <Pending what="this folder" answer={answer} />}
			{data?.folders.length === 0 && (
				<p class="empty muted">No folders here. Go up, or type a path.</p>
			)}
			<ul class="scroll" hidden={!data?.folders.length}>
				{data?.folders.map(({ name, repository }) => (
					<li key={name}>
						<button
							type="button"
							class="item"
							onClick={() => (repository ? open : setPath)(within(name))}
						>
							<Icon name={repository ? "branch" : "folder"} />
							<bdi class="grow clip">{name}</bdi>
							{repository ? (
								<span class="badge">Open it</span>
							) : (
								<Icon name="right" />
							)}
						</button>
					</li>
				))}
			</ul>
		</section>
	);
}

export function OpenProject(): VNode {
	const [typed, setTyped] = useState("");
	const { busy, error, run } = useAction("inline");
	const where = typed.trim();

	function open(what: string): void {
		run(async () => {
			const project = await api.post<Project>(
				"/projects",
				isUrl(what) ? { url: what } : { path: what },
			);

			if (!projects.value?.some(({ id }) => id === project.id))
				projects.value = [...(projects.value ?? []), project];
			go(`#/new/${project.id}`);
		});
	}

	return (
		<div class="scroll">
			<div class="column stack start">
				<h2>
					{projects.value?.length ? "Open another project" : "Welcome to Toyon"}
				</h2>
				<p class="muted">
					Pick a git repository. Each agent gets its own copy and its own
					sandbox, and your checkout stays as it is until you land their work.
				</p>
				<form
					class="row"
					onSubmit={(event) => {
						event.preventDefault();
						if (where) open(where);
					}}
				>
					<input
						class="field"
						aria-label="A repository’s path or URL"
						placeholder="A repository’s path, or a URL to clone"
						autocapitalize="off"
						spellcheck={false}
						ref={(field) => {
							if (typed === "" && !busy) field?.focus();
						}}
						value={typed}
						onInput={({ currentTarget }) => setTyped(currentTarget.value)}
					/>
					<Button submit look="primary" busy={busy} disabled={!where}>
						{isUrl(where) ? "Clone" : "Open"}
					</Button>
				</form>
				{error && <Notice tone="red">{error}</Notice>}
				<Folders open={open} />
			</div>
		</div>
	);
}
