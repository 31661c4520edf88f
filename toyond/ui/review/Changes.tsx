// The Changes view: the changed files beside their diffs.

import type { RefObject, VNode } from "preact";
import {
	useEffect,
	useLayoutEffect,
	useMemo,
	useRef,
	useState,
} from "preact/hooks";
import { useCommands } from "../core/commands";
import { count } from "../core/format";
import type { Answer } from "../core/query";
import { remembered } from "../core/remember";
import { route } from "../core/route";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { Tree } from "../files/Tree";
import { Button, Segmented } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { Splitter } from "../kit/Splitter";
import { Empty, Notice, Pending, Tally } from "../kit/Status";
import { CheckFailure } from "./Check";
import { CommentBar } from "./CommentBar";
import { STATUSES } from "./FileDiff";
import { FileDiffs } from "./FileDiffs";
import { readingKeys } from "./keys";
import {
	type ChangedFile,
	isViewed,
	type Listing,
	type Scope,
	useListing,
} from "./listing";
import { jump, newReader, type Reader } from "./reader";
import { ScopeMenu } from "./ScopeMenu";
import { lookAgain } from "./shown";

const PATHS_NAMED = 4;

// In a narrower window, the list would leave a diff some 40 columns.
const TREE_FROM_WIDTH = 1400;

const layout = remembered<"unified" | "split">("diff layout", "unified");
const treeWidth = remembered("changes tree width", 210);

// By worktree: the file that was at the top when the view was left.
const places = new Map<string, string | undefined>();

function Mark({ id, file }: { id: string; file: ChangedFile }): VNode {
	const { label, tone } = STATUSES[file.status];

	if (isViewed(id, file)) return <Icon name="check" class="muted" />;
	return (
		<span class={`changes-mark ${file.callout ? "amber" : tone}`} title={label}>
			{file.callout ? <Icon name="alert" /> : label[0]}
		</span>
	);
}

function ChangedTree(props: {
	reader: Reader;
	files: ChangedFile[];
	onOpen(): void;
}): VNode {
	const { reader, files } = props;
	const paths = useMemo(() => files.map(({ path }) => path), [files]);

	return (
		<Tree
			label="Changed files"
			paths={paths}
			start="open"
			selected={reader.current.value ?? paths[0]}
			mark={(i) => <Mark id={reader.id} file={files[i] as ChangedFile} />}
			onOpen={(path) => {
				jump(reader, path);
				props.onOpen();
			}}
		/>
	);
}

function Named({ reader, paths }: { reader: Reader; paths: string[] }): VNode {
	return (
		<>
			{paths.slice(0, PATHS_NAMED).map((path) => (
				<button
					type="button"
					class="link mono changes-callout"
					onClick={() => jump(reader, path)}
				>
					<Exposed text={path} />
				</button>
			))}
			{paths.length > PATHS_NAMED && `and ${paths.length - PATHS_NAMED} more`}
		</>
	);
}

function Totals({ id, listing }: { id: string; listing: Listing }): VNode {
	const viewed = listing.files.filter((file) => isViewed(id, file)).length;

	return (
		<>
			<span class="muted small clip">
				{count(listing.total, "file")}
				{viewed > 0 && `, ${viewed} viewed`}
			</span>
			<Tally {...listing} />
		</>
	);
}

function Nothing({
	worktree,
	scope,
}: {
	worktree: Worktree;
	scope: Scope;
}): VNode {
	return scope.turn || scope.of ? (
		<Empty
			icon="changes"
			title={`This ${scope.turn ? "turn" : "commit"} changed nothing`}
		>
			Choose “All changes” above to see the whole work.
		</Empty>
	) : (
		<Empty icon="changes" title="No changes">
			Whatever differs from <bdi>{worktree.base}</bdi> shows here. Ask the agent
			for something, or edit a file yourself.
		</Empty>
	);
}

function useReader(worktree: Worktree): Reader {
	const [reader] = useState(() => newReader(worktree));

	useLayoutEffect(() => {
		const path = route.value.params.get("path") ?? places.get(worktree.id);

		if (path) jump(reader, path);
	}, [route.value]);
	useEffect(() => {
		places.delete(worktree.id);
		return () => {
			places.set(worktree.id, reader.current.peek());
		};
	}, []);
	return reader;
}

// The view takes the keys when it opens, and hands them to its diffs.
function useKeyboard(withDiffs: boolean): RefObject<HTMLDivElement | null> {
	const pane = useRef<HTMLDivElement>(null);

	useLayoutEffect(() => pane.current?.focus(), []);
	useLayoutEffect(() => {
		if (document.activeElement === pane.current)
			pane.current?.querySelector<HTMLElement>(".diffs")?.focus();
	}, [withDiffs]);
	return pane;
}

function LayoutChoice(): VNode {
	const choose = (value: typeof layout.value): void => {
		layout.value = value;
	};

	useCommands([
		{
			title: "Switch between unified and split",
			group: "Changes",
			keys: "u",
			run: () => choose(layout.peek() === "split" ? "unified" : "split"),
		},
	]);
	return (
		<Segmented
			label="Layout"
			value={layout.value}
			choices={[
				{ value: "unified", label: "Unified" },
				{ value: "split", label: "Split" },
			]}
			onChange={choose}
		/>
	);
}

function Notices(props: {
	worktree: Worktree;
	reader: Reader;
	answer: Answer<Listing>;
}): VNode {
	const { worktree, reader, answer } = props;
	const listing = answer.data;

	return (
		<div class="review-notices">
			{listing && answer.error && (
				<Notice
					tone="red"
					action={<Button onClick={answer.retry}>Try again</Button>}
				>
					This may be out of date. {answer.error}
				</Notice>
			)}
			{!!listing?.conflicts.length && (
				<Notice tone="red">
					A merge has stopped at conflicts. Resolve them, or ask the agent to,
					and then commit: <Named reader={reader} paths={listing.conflicts} />
				</Notice>
			)}
			{!reader.archived && !!listing?.total && (
				<CheckFailure worktree={worktree} />
			)}
			{!!listing?.callouts.length && (
				<Notice tone="amber">
					Look closely at what can change how agents or your tools behave:{" "}
					<Named reader={reader} paths={listing.callouts} />
				</Notice>
			)}
		</div>
	);
}

function Panes(props: {
	reader: Reader;
	listing: Listing;
	withTree: boolean;
	onOpen(): void;
}): VNode {
	const { reader, listing, withTree } = props;

	return (
		<div class="panes changes">
			{withTree && (
				<div
					class="pane tree-side"
					style={{ "--width": `${treeWidth.value}px` }}
				>
					<ChangedTree
						reader={reader}
						files={listing.files}
						onOpen={props.onOpen}
					/>
				</div>
			)}
			{withTree && !phone.value && (
				<Splitter
					label="The list’s width"
					size={treeWidth}
					side="left"
					min={150}
					max={480}
				/>
			)}
			<FileDiffs
				reader={reader}
				listing={listing}
				split={layout.value === "split" && !phone.value}
			/>
		</div>
	);
}

function ChangesBar(props: {
	id: string;
	scope: Scope;
	listing?: Listing;
	withTree: boolean;
	toggleTree(): void;
}): VNode {
	const { id, scope, listing, withTree, toggleTree } = props;

	return (
		<div class="toolbar">
			<Button
				icon="folder"
				label="List the changed files"
				keys="f"
				pressed={withTree}
				onClick={toggleTree}
			/>
			<ScopeMenu id={id} scope={scope} />
			{listing && listing.total > 0 && <Totals id={id} listing={listing} />}
			<span class="grow" />
			<Button icon="reload" label="Look for new changes" onClick={lookAgain} />
			{!phone.value && <LayoutChoice />}
		</div>
	);
}

function Review({
	worktree,
	scope,
}: {
	worktree: Worktree;
	scope: Scope;
}): VNode {
	const { id } = worktree;
	const answer = useListing(id, scope);
	const listing = answer.data;
	const reader = useReader(worktree);
	const [treeOver, setTreeOver] = useState(false);
	// Two columns need its room.
	const treeShown = remembered(
		`changes tree ${layout.value}`,
		layout.value === "unified" && innerWidth >= TREE_FROM_WIDTH,
	);
	const pane = useKeyboard(!!listing?.total);
	const withTree = phone.value ? treeOver : treeShown.value;

	function toggleTree(): void {
		if (phone.value) setTreeOver(!withTree);
		else treeShown.value = !withTree;
	}

	useCommands([
		...readingKeys(reader, listing?.files ?? []),
		{
			title: "Show or hide the changed files",
			group: "Changes",
			keys: "f",
			run: toggleTree,
		},
	]);
	return (
		<div ref={pane} class="pane review" tabIndex={-1}>
			<ChangesBar
				id={id}
				scope={scope}
				listing={listing}
				withTree={withTree}
				toggleTree={toggleTree}
			/>
			<Notices worktree={worktree} reader={reader} answer={answer} />
			{!listing && <Pending what="the changes" answer={answer} />}
			{listing?.total === 0 && <Nothing worktree={worktree} scope={scope} />}
			{listing && listing.total > 0 && (
				<Panes
					reader={reader}
					listing={listing}
					withTree={withTree}
					onOpen={() => setTreeOver(false)}
				/>
			)}
			{worktree.comments > 0 && !reader.archived && (
				<CommentBar id={id} waiting={worktree.comments} />
			)}
		</div>
	);
}

export function Changes({ worktree }: { worktree: Worktree }): VNode {
	const { params } = route.value;
	const scope = {
		turn: params.get("turn") ?? undefined,
		of: params.get("of") ?? undefined,
	};

	return (
		<Review
			key={`${scope.turn} ${scope.of} ${worktree.state === "archived"}`}
			worktree={worktree}
			scope={scope}
		/>
	);
}
