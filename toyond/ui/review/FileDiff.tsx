// One changed file: its heading, what is unusual about it, and its diff.

import type { VNode } from "preact";
import { go, linkTo } from "../core/route";
import { PathName } from "../files/PathName";
import { isPicture, Picture } from "../files/Picture";
import { Button } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Tally } from "../kit/Status";
import { type Comment, draftsOf, type Note } from "./comments";
import { FileHunks } from "./FileHunks";
import { type ChangedFile, isViewed, type Kind } from "./listing";
import { Notes } from "./Notes";
import { isFolded, type Reader, toggleFolded, toggleViewed } from "./reader";

export const STATUSES = {
	added: { label: "Added", tone: "green" },
	deleted: { label: "Deleted", tone: "red" },
	modified: { label: "Modified", tone: "muted" },
	renamed: { label: "Renamed", tone: "blue" },
};

const KINDS: Record<Kind, string> = {
	file: "a plain file",
	program: "an executable file",
	link: "a symbolic link",
	repository: "a nested repository",
};

interface Props {
	reader: Reader;
	range: string;
	file: ChangedFile;
	comments: Comment[] | undefined;
	split: boolean;
}

function remarksOn(file: ChangedFile): string[] {
	const { kind, oldKind, oldPath } = file;
	const changedKind = kind !== null && oldKind !== null && kind !== oldKind;
	const only = kind ?? oldKind ?? "file";
	const same = file.blob === file.oldBlob;

	return [
		oldPath !== null && `Renamed from ${oldPath}${same ? ", unchanged" : ""}.`,
		changedKind && `Was ${KINDS[oldKind]}, and is now ${KINDS[kind]}.`,
		!changedKind && only !== "file" && `This is ${KINDS[only]}.`,
		only === "link" && "Its text is the path that it leads to.",
		file.binary &&
			!same &&
			!isPicture(file.path) &&
			"A binary file, so there are no lines to show.",
		!file.binary &&
			!same &&
			file.added + file.removed === 0 &&
			"An empty file.",
	].filter((remark) => remark !== false);
}

function Pictures({ id, file }: { id: string; file: ChangedFile }): VNode {
	const sides = { Before: file.oldBlob, After: file.blob };

	return (
		<div class="diff-pictures">
			{Object.entries(sides).map(
				([label, blob]) =>
					blob && (
						<Picture
							key={label}
							label={label}
							from={`/worktrees/${id}/blob?id=${blob}`}
						/>
					),
			)}
		</div>
	);
}

function Heading({ reader, file }: Props): VNode {
	const { label, tone } = STATUSES[file.status];
	const folded = isFolded(reader, file);

	return (
		<header class="row diff-heading">
			<Button
				icon={folded ? "right" : "down"}
				label={folded ? "Unfold" : "Fold"}
				keys="x"
				onClick={() => toggleFolded(reader, file)}
			/>
			<h2 class="row" title={file.path}>
				<PathName path={file.path} />
			</h2>
			{file.status !== "modified" && (
				<span class={`badge ${tone}`}>{label}</span>
			)}
			{file.callout && <span class="badge amber">Look closely</span>}
			<span class="grow" />
			{file.added + file.removed > 0 && <Tally {...file} />}
			{file.kind !== null && file.kind !== "repository" && !reader.archived && (
				<Button
					icon="edit"
					label="Open in the editor"
					keys="e"
					onClick={() => go(linkTo(reader.id, "files", { path: file.path }))}
				/>
			)}
			<label class="row muted small">
				<input
					type="checkbox"
					checked={isViewed(reader.id, file)}
					onChange={() => toggleViewed(reader, file)}
				/>
				<span>Viewed</span>
			</label>
		</header>
	);
}

function Body(props: Props): VNode {
	const { reader, file } = props;
	const remarks = remarksOn(file);
	const hasLines = file.added + file.removed > 0;
	const notes: Note[] = [
		...(props.comments ?? []),
		...draftsOf(reader.id).value,
	].filter(({ path }) => path === file.path);

	return (
		<>
			{remarks.length > 0 && (
				<p class="diff-remark muted">
					<Exposed text={remarks.join(" ")} />
				</p>
			)}
			{file.binary && isPicture(file.path) && file.blob !== file.oldBlob && (
				<Pictures id={reader.id} file={file} />
			)}
			{hasLines && <FileHunks {...props} notes={notes} />}
			{!hasLines && notes.length > 0 && <Notes id={reader.id} notes={notes} />}
		</>
	);
}

export function FileDiff(props: Props): VNode {
	const { reader, file } = props;

	return (
		<article class="diff-file" aria-label={file.path} data-path={file.path}>
			<Heading {...props} />
			{!isFolded(reader, file) && <Body {...props} />}
		</article>
	);
}
