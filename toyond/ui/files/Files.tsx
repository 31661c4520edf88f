// The Files view: a tree, or a search's matches, beside the open file.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../core/format";
import { remembered } from "../core/remember";
import { go, linkTo, route } from "../core/route";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { Button, Keys } from "../kit/Button";
import { showDialog } from "../kit/Dialog";
import { Splitter } from "../kit/Splitter";
import { Empty, Pending } from "../kit/Status";
import { editOf, editsOf } from "./edits";
import { Matches, stepMatches } from "./Matches";
import { OpenFile } from "./OpenFile";
import { usePaths } from "./paths";
import { QuickOpen } from "./QuickOpen";
import { Tree } from "./Tree";

const treeWidth = remembered("files tree width", 230);

// By worktree: the file that was last open.
const lastOpen = new Map<string, string>();

function AllFiles({ id, path }: { id: string; path?: string }): VNode {
	const answer = usePaths(id);
	if (!answer.data) return <Pending what="the files" answer={answer} />;

	const { paths, total } = answer.data;

	if (total === 0)
		return (
			<Empty icon="folder" title="No files">
				Ask the agent to make some.
			</Empty>
		);
	return (
		<>
			<Tree
				label="Files"
				paths={paths}
				start="closed"
				selected={path}
				mark={(i) =>
					editOf(id, paths[i] ?? "") && (
						<span class="amber" title="Unsaved">
							●
						</span>
					)
				}
				onOpen={(chosen) => go(linkTo(id, "files", { path: chosen }))}
			/>
			{total > paths.length && (
				<p class="muted small tree-more">
					{count(total - paths.length, "more file")} can be opened by name.
				</p>
			)}
		</>
	);
}

function Side(props: { id: string; path?: string; hidden: boolean }): VNode {
	const { id } = props;
	const [query, setQuery] = useState("");
	const field = useRef<HTMLInputElement>(null);

	useLayoutEffect(() => {
		const idle = props.path === undefined && !phone.peek();

		if (!idle && !route.value.params.has("search")) return;
		field.current?.focus();
		field.current?.select();
	}, [route.value]);

	return (
		<nav
			class="pane tree-side"
			aria-label="The worktree’s files"
			hidden={props.hidden}
			style={{ "--width": `${treeWidth.value}px` }}
			onKeyDown={stepMatches}
		>
			<div class="toolbar">
				<input
					ref={field}
					class="field"
					type="search"
					aria-label="Search in the files"
					placeholder="Search in the files"
					spellcheck={false}
					value={query}
					onInput={({ currentTarget }) => setQuery(currentTarget.value)}
				/>
				<Button
					icon="file"
					label="Open a file by name"
					keys="mod+p"
					onClick={() => showDialog(<QuickOpen id={id} />)}
				/>
			</div>
			{query !== "" && <Matches id={id} query={query} />}
			<div class="pane" hidden={query !== ""}>
				<AllFiles id={id} path={props.path} />
			</div>
		</nav>
	);
}

export function Files({ worktree: { id } }: { worktree: Worktree }): VNode {
	const asked = route.value.params.get("path");
	const path = asked ?? lastOpen.get(id) ?? editsOf(id).peek().at(-1)?.path;
	const open = phone.value ? (asked ?? undefined) : path;

	if (asked) lastOpen.set(id, asked);
	return (
		<div class="panes">
			<Side id={id} path={path} hidden={phone.value && !!open} />
			{!phone.value && (
				<Splitter
					label="The tree’s width"
					size={treeWidth}
					side="left"
					min={160}
					max={480}
				/>
			)}
			{open && (
				<OpenFile
					key={open}
					id={id}
					path={open}
					onBack={() => go(linkTo(id, "files"))}
				/>
			)}
			{!open && !phone.value && (
				<Empty icon="file" title="No file is open">
					Pick one from the tree, or by name with <Keys keys="mod+p" />
				</Empty>
			)}
		</div>
	);
}
