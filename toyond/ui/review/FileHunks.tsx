// What changed in one text file.

import { Fragment, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Highlighter, highlighterFor } from "../code/highlight";
import {
	type Hunk,
	kindOf,
	type Line,
	type Painted,
	paint,
} from "../code/paint";
import { request } from "../core/api";
import { count } from "../core/format";
import { useAction } from "../core/query";
import { Button } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { Notice } from "../kit/Status";
import { type Note, place } from "./comments";
import { DiffLines, LINE_HEIGHT, type Sheet } from "./DiffLines";
import { PAGE, useHunks } from "./hunks";
import type { ChangedFile } from "./listing";
import { Notes } from "./Notes";
import type { Reader } from "./reader";

const HEADER = /^@@ -(\d+)\S* \+(\d+),?(\d*) @@ ?(.*)/s;
const USUAL_CONTEXT = 6;
const REVEALED_AT_ONCE = 100;
const LINE_MAX = 2000;

// Unchanged lines that the reader asked for: how many above each hunk.
interface Revealed {
	blob: string | null;
	text: string[];
	above: Record<string, number>;
}

interface Block {
	header: string;
	heading: string;
	hidden: number; // unchanged lines above it
	lines: Painted[];
}

export function guessHeight({ added, removed }: ChangedFile): number {
	return Math.min(added + removed + USUAL_CONTEXT, PAGE) * LINE_HEIGHT;
}

// Only a carriage return that sets a line apart is worth showing.
function lessReturns(lines: Line[]): Line[] {
	return lines.every(
		({ text, cut, noNewline }) => cut || noNewline || text.endsWith("\r"),
	)
		? lines.map((line) => ({ ...line, text: line.text.replace(/\r$/, "") }))
		: lines;
}

function blocksOf(
	hunks: Hunk[],
	revealed: Revealed | undefined,
	highlight: Highlighter,
): Block[] {
	let next = 1;

	return hunks.map(({ header, lines }) => {
		const [, old, start, length, heading = ""] = HEADER.exec(header) ?? [];
		const gap = Math.max(0, Number(start) - next);
		const shown = Math.min(gap, revealed?.above[header] ?? 0);
		const above = Array.from({ length: shown }, (_, i): Line => {
			const number = Number(start) - shown + i;
			const text = revealed?.text[number - 1] ?? "";

			return {
				text: text.slice(0, LINE_MAX),
				cut: text.length > LINE_MAX,
				old: Number(old) - shown + i,
				new: number,
			};
		});

		next = Number(start) + Number(length || 1);
		return {
			header,
			heading,
			hidden: gap - shown,
			lines: paint(lessReturns([...above, ...lines]), highlight),
		};
	});
}

function useRevealed(
	id: string,
	blob: string | null,
): [Revealed | undefined, (header: string) => void] {
	const [last, setLast] = useState<Revealed>();
	const { run } = useAction();
	const now = last?.blob === blob ? last : undefined;

	async function reveal(header: string): Promise<void> {
		const read = async (): Promise<string> =>
			(await request("GET", `/worktrees/${id}/blob?id=${blob}`)).text();
		const more = (now?.above[header] ?? 0) + REVEALED_AT_ONCE;

		setLast({
			blob,
			text: now?.text ?? (await read()).split("\n"),
			above: { ...now?.above, [header]: more },
		});
	}

	return [now, (header) => run(() => reveal(header))];
}

function Gap({ block, reveal }: { block: Block; reveal(): void }): VNode {
	return (
		<button type="button" class="row diff-gap muted small" onClick={reveal}>
			<Icon name="more" />
			<span>{count(block.hidden, "unchanged line")}</span>
			<bdi class="mono grow clip">
				<Exposed text={block.heading} />
			</bdi>
		</button>
	);
}

export function FileHunks(props: {
	reader: Reader;
	range: string;
	file: ChangedFile;
	notes: Note[];
	split: boolean;
}): VNode {
	const { reader, file } = props;
	const { id } = reader;
	const pages = reader.pages.value.get(file.path) ?? 1;
	const { data, error, retry } = useHunks(id, props.range, file, pages);
	const [revealed, reveal] = useRevealed(id, data?.blob ?? null);
	const highlight = highlighterFor(file.path);
	const blocks = useMemo(
		() => blocksOf(data?.hunks ?? [], revealed, highlight),
		[data, revealed, highlight],
	);

	if (error)
		return (
			<Notice tone="red" action={<Button onClick={retry}>Try again</Button>}>
				{error}
			</Notice>
		);
	if (!data)
		return (
			<div style={{ height: `${guessHeight(file)}px` }}>
				{file.added + file.removed > PAGE && (
					<p class="diff-remark muted">Loading a long diff…</p>
				)}
			</div>
		);

	const lines = blocks.flatMap((block) => block.lines);
	const left = data.total - data.pages * PAGE;
	const sheet: Sheet = {
		id,
		mayComment: !reader.archived,
		path: file.path,
		split: props.split && file.blob !== null && file.oldBlob !== null,
		notes: place(props.notes, lines),
		entry: lines.find((line) => kindOf(line) !== "same"),
	};
	const adrift = sheet.notes.get(null);
	const digits = `${Math.max(lines.at(-1)?.old ?? 0, lines.at(-1)?.new ?? 0, 100)}`;

	function showMore(): void {
		reader.pages.value = new Map(reader.pages.peek()).set(file.path, pages + 1);
	}

	return (
		<div class="diff-hunks" style={{ "--digits": `${digits.length}ch` }}>
			{adrift && <Notes id={id} notes={adrift} />}
			{blocks.map((block, i) => (
				<Fragment key={`${block.lines[0]?.old ?? -i}`}>
					{block.hidden > 0 && (
						<Gap block={block} reveal={() => reveal(block.header)} />
					)}
					<DiffLines sheet={sheet} lines={block.lines} />
				</Fragment>
			))}
			{left > 0 && (
				<div class="row diff-remark muted">
					<Button busy={data.pages < pages} onClick={showMore}>
						Show more
					</Button>
					{count(left, "line")} of this diff are not shown yet.
				</div>
			)}
		</div>
	);
}
