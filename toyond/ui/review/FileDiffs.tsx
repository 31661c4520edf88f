// All the diffs in one scroll.  Only those near the screen are in the page.

import "./review.css";

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count } from "../core/format";
import { Windowed } from "../kit/Windowed";
import { draftsOf, useComments } from "./comments";
import { stepLines } from "./DiffLines";
import { FileDiff } from "./FileDiff";
import { guessHeight } from "./FileHunks";
import { type ChangedFile, FILES_MAX, type Listing } from "./listing";
import { Notes } from "./Notes";
import { usePlace } from "./place";
import { isFolded, type Reader } from "./reader";

const HEADING_HEIGHT = 37;
const GROUP_USUAL = 64;

function hash(text: string): number {
	let sum = 0;

	for (let i = 0; i < text.length; i++)
		sum = (Math.imul(sum, 31) + text.charCodeAt(i)) >>> 0;
	return sum;
}

// A group starts at certain names, not at certain counts, so that a new file
// moves no others from one group to the next.
function grouped(files: ChangedFile[]): ChangedFile[][] {
	const groups: ChangedFile[][] = [[]];

	for (const file of files) {
		if (files.length > GROUP_USUAL && hash(file.path) % GROUP_USUAL === 0)
			groups.push([]);
		groups.at(-1)?.push(file);
	}
	return groups;
}

export function FileDiffs(props: {
	reader: Reader;
	listing: Listing;
	split: boolean;
}): VNode {
	const { reader, split } = props;
	const { files, range, total } = props.listing;
	const groups = useMemo(() => grouped(files), [files]);
	const comments = useComments(reader.id).data;
	const content = usePlace(reader);
	const target = reader.target.value?.path;
	const adrift = draftsOf(reader.id).value.filter(
		(draft) => !files.some(({ path }) => path === draft.path),
	);
	const heightOf = (file: ChangedFile): number =>
		HEADING_HEIGHT + (isFolded(reader, file) ? 0 : guessHeight(file));

	const show = (file: ChangedFile): VNode => (
		<Windowed
			key={file.path}
			estimate={heightOf(file)}
			pinned={file.path === target}
		>
			{() => <FileDiff {...{ reader, range, file, comments, split }} />}
		</Windowed>
	);

	return (
		<section
			class="scroll diffs"
			aria-label="Diffs"
			tabIndex={-1}
			onKeyDown={stepLines}
		>
			<div ref={content}>
				{adrift.length > 0 && <Notes id={reader.id} notes={adrift} />}
				{groups.map((group, i) => (
					<Windowed
						key={i === 0 ? "" : group[0]?.path}
						estimate={group.reduce((sum, file) => sum + heightOf(file), 0)}
						pinned={group.some(({ path }) => path === target)}
					>
						{() => group.map(show)}
					</Windowed>
				))}
				{total > FILES_MAX && (
					<p class="diff-remark muted">
						{count(total - FILES_MAX, "more file")} changed. toyonctl diff shows
						them all.
					</p>
				)}
			</div>
		</section>
	);
}
