// The difference between two texts, as for a tool's edit in the chat.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "../core/format";
import { Button } from "../kit/Button";
import { Tokens } from "./Code";
import { compare } from "./compare";
import { highlighterFor } from "./highlight";
import { type Hunk, kindOf, type Line, paint } from "./paint";

const PAGE = 400;
const CONTEXT = 3;

interface Part extends Hunk {
	path: string;
}

function Lines(props: { part: Part; most: number; exposed?: boolean }): VNode {
	const { part, most, exposed } = props;
	const highlight = highlighterFor(part.path);
	const lines = useMemo(
		() => paint(part.lines.slice(0, most), highlight),
		[part, most, highlight],
	);

	return (
		<>
			{part.header && <div class="patch-header">{part.header}</div>}
			{lines.map((line) => (
				<div class={`code-line ${kindOf(line)}`}>
					<Tokens tokens={line.tokens} exposed={exposed} />
				</div>
			))}
		</>
	);
}

function Parts(props: { parts: Part[]; exposed?: boolean }): VNode {
	const [most, setMost] = useState(PAGE);
	let left = most;
	const shown = props.parts.map((part) => {
		const room = left;

		left -= part.lines.length + 1;
		return (
			room > 0 && <Lines part={part} most={room} exposed={props.exposed} />
		);
	});

	return (
		<div class="patch mono">
			{shown}
			{left < -1 && (
				<Button look="quiet" onClick={() => setMost(most * 4)}>
					Show more ({count(-left - 1, "line")} left)
				</Button>
			)}
		</div>
	);
}

function partsBetween(path: string, before: string, after: string): Part[] {
	const [a = [], b = []] = [before, after].map((text) =>
		text === "" ? [] : text.replace(/\n$/, "").split("\n"),
	);
	const lines = compare(a, b).map(
		([i, j]): Line => ({
			text: a[i ?? -1] ?? b[j ?? -1] ?? "",
			old: i,
			new: j,
		}),
	);
	const parts: Part[] = [];
	let next = -1;

	lines.forEach((line, i) => {
		const around = lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1);

		if (around.every((near) => kindOf(near) === "same")) return;
		if (i !== next)
			parts.push({ header: next < 0 ? "" : "⋯", path, lines: [] });
		parts.at(-1)?.lines.push(line);
		next = i + 1;
	});
	return parts;
}

// One text that took another's place.  A new file has no old one.
export function Edit(props: {
	path: string;
	old?: string | null;
	new: string;
	exposed?: boolean;
}): VNode {
	const parts = useMemo(
		() => partsBetween(props.path, props.old ?? "", props.new),
		[props.path, props.old, props.new],
	);

	return <Parts parts={parts} exposed={props.exposed} />;
}
