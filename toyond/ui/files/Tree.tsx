// A tree of files, of any length, for the mouse and the arrow keys.

import "./files.css";

import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { phone } from "../core/screen";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { Windowed } from "../kit/Windowed";
import { nest, type Row, rowsOf } from "./folders";

const STRETCH = 100;

const rowHeight = (): number => (phone.value ? 40 : 26);

interface Props {
	label: string;
	paths: string[];
	// Open, it keeps the paths' order.  Closed, it sorts them, folders first.
	start: "open" | "closed";
	selected: string | undefined;
	mark(index: number): ComponentChildren; // after that path's name
	onOpen(path: string): void;
}

// The rows, and a way to open or close a folder.  The selected file's are open.
function useRows(props: Props): [Row[], (folder: Row) => void] {
	const { paths, selected } = props;
	const usual = props.start === "open";
	const root = useMemo(() => nest(paths), [paths]);
	const [chosen, setChosen] = useState(new Map<string, boolean>());
	const rows = useMemo(
		() => rowsOf(root, (path) => chosen.get(path) ?? usual, !usual),
		[root, chosen],
	);

	useLayoutEffect(() => {
		const closed = [...(selected ?? "").matchAll(/\//g)]
			.map(({ index, input }) => input.slice(0, index + 1))
			.filter((path) => !(chosen.get(path) ?? usual));

		if (closed.length > 0)
			setChosen(
				new Map([...chosen, ...closed.map((path) => [path, true] as const)]),
			);
	}, [selected]);

	return [
		rows,
		({ path, open }) => setChosen(new Map(chosen).set(path, !open)),
	];
}

// Where a key leads from a row, or that it opens or closes it.
function answer(
	key: string,
	rows: Row[],
	at: number,
): number | "act" | undefined {
	const { open, depth = 0 } = rows[at] ?? {};

	switch (key) {
		case "ArrowDown":
			return at + 1;
		case "ArrowUp":
			return at - 1;
		case "Home":
			return 0;
		case "End":
			return rows.length - 1;
		case "ArrowRight":
			return open === false ? "act" : at + Number(open === true);
		case "ArrowLeft":
			return open
				? "act"
				: rows.findLastIndex((row, i) => i < at && row.depth < depth);
		case "Enter":
		case " ":
			return "act";
	}
}

function TreeRow(props: {
	id: string;
	row: Row;
	atCursor: boolean;
	selected: boolean;
	onClick(): void;
	children: ComponentChildren;
}): VNode {
	const { row } = props;

	return (
		<button
			type="button"
			id={props.id}
			class={props.atCursor ? "item cursor" : "item"}
			style={{ "--depth": row.depth, height: `${rowHeight()}px` }}
			role="treeitem"
			tabIndex={-1}
			title={row.path}
			aria-level={row.depth + 1}
			aria-expanded={row.open}
			aria-selected={props.selected}
			onClick={({ currentTarget }) => {
				currentTarget.closest<HTMLElement>(".tree")?.focus();
				props.onClick();
			}}
		>
			<Icon name={row.inside ? (row.open ? "down" : "right") : "file"} />
			<bdi class="grow clip">
				<Exposed text={row.name.replace(/\/$/, "")} />
			</bdi>
			{props.children}
		</button>
	);
}

// Only the rows that are near the screen or the cursor are drawn.
function Stretches(props: {
	rows: Row[];
	at: number;
	show(row: Row, index: number): VNode;
}): VNode {
	const { rows, at, show } = props;
	const firsts = Array.from(
		{ length: Math.ceil(rows.length / STRETCH) },
		(_, i) => i * STRETCH,
	);

	return (
		<>
			{firsts.map((first) => (
				<Windowed
					key={first}
					estimate={Math.min(STRETCH, rows.length - first) * rowHeight()}
					pinned={at >= first && at < first + STRETCH}
				>
					{() =>
						rows
							.slice(first, first + STRETCH)
							.map((row, i) => show(row, first + i))
					}
				</Windowed>
			))}
		</>
	);
}

export function Tree(props: Props): VNode {
	const { selected } = props;
	const id = useId();
	const [rows, toggle] = useRows(props);
	const [cursor, setCursor] = useState(selected);
	const at = Math.max(
		0,
		rows.findIndex(({ path }) => path === cursor),
	);

	useLayoutEffect(() => setCursor(selected), [selected]);
	useLayoutEffect(() => {
		document
			.getElementById(`${id}-${at}`)
			?.scrollIntoView({ block: "nearest" });
	}, [rows[at]?.path]);

	function act(row: Row | undefined): void {
		if (row === undefined) return;
		setCursor(row.path);
		if (row.inside) toggle(row);
		else props.onOpen(row.path);
	}

	function onKeyDown(event: KeyboardEvent): void {
		const next = event.altKey ? undefined : answer(event.key, rows, at);

		if (next === undefined) return;
		event.preventDefault();
		if (next === "act") act(rows[at]);
		else setCursor(rows[next]?.path ?? cursor);
	}

	const show = (row: Row, i: number): VNode => (
		<TreeRow
			key={row.path}
			id={`${id}-${i}`}
			row={row}
			atCursor={i === at}
			selected={row.path === selected}
			onClick={() => act(row)}
		>
			{!row.inside && props.mark(row.index)}
		</TreeRow>
	);

	return (
		<div
			class="scroll tree"
			role="tree"
			tabIndex={0}
			aria-label={props.label}
			aria-activedescendant={`${id}-${at}`}
			onKeyDown={onKeyDown}
		>
			<Stretches rows={rows} at={at} show={show} />
		</div>
	);
}
