// A hunk's lines, in one column or two, with the comments on them.

import { Fragment, type VNode } from "preact";
import { Tokens } from "../code/Code";
import { kindOf, type Painted, sideBySide } from "../code/paint";
import { Windowed } from "../kit/Windowed";
import { beginDraft, type Note, spotAt } from "./comments";
import { Notes } from "./Notes";

export const LINE_HEIGHT = 20;
const STRETCH = 250;

export interface Sheet {
	id: string;
	path: string;
	split: boolean;
	mayComment: boolean;
	notes: Map<Painted | null, Note[]>;
	// Tab stops at this line alone.  The arrows lead to the others.
	entry: Painted | undefined;
}

interface Row {
	key: string;
	sides: [Painted?, Painted?];
}

// Keyed by their text, so that the browser can hold the place as lines move.
function rowsOf(lines: Painted[], split: boolean): Row[] {
	const seen = new Map<string, number>();
	const all = split
		? sideBySide(lines)
		: lines.map((line): Row["sides"] => [line]);

	return all.map((sides) => {
		const line = (sides[1] ?? sides[0]) as Painted;
		const name = line.old === null ? `+${line.text}` : `${line.old}`;

		seen.set(name, (seen.get(name) ?? 0) + 1);
		return { key: `${seen.get(name)} ${name}`, sides };
	});
}

function Side(props: {
	sheet: Sheet;
	line: Painted | undefined;
	only?: "old" | "new";
}): VNode {
	const { sheet, line, only } = props;
	if (line === undefined) return <div class="diff-absent" />;

	const spot = spotAt(sheet.path, line);
	const old = only === "old" || spot.old;

	return (
		<>
			<button
				type="button"
				class={`diff-number ${kindOf(line)}`}
				aria-label={`Comment on ${old ? `old line ${line.old}` : `line ${line.new}`}`}
				data-old={only === "new" ? undefined : (line.old ?? "")}
				data-new={only === "old" ? undefined : (line.new ?? "")}
				disabled={!sheet.mayComment}
				tabIndex={line === sheet.entry ? 0 : -1}
				onClick={() => beginDraft(sheet.id, spot)}
			/>
			<div class={`code-line ${kindOf(line)} ${only ?? ""}`}>
				<Tokens tokens={line.tokens} exposed />
				{line.cut && <span class="badge amber">Cut at 2,000 bytes</span>}
				{line.noNewline && <span class="badge">No newline at the end</span>}
			</div>
		</>
	);
}

function Rows({ sheet, rows }: { sheet: Sheet; rows: Row[] }): VNode {
	return (
		<>
			{rows.map(({ key, sides }) => (
				<Fragment key={key}>
					{sheet.split ? (
						<div class="diff-row split mono">
							<Side sheet={sheet} line={sides[0]} only="old" />
							<Side sheet={sheet} line={sides[1]} only="new" />
						</div>
					) : (
						<div class="diff-row mono">
							<Side sheet={sheet} line={sides[0]} />
						</div>
					)}
					{[...new Set(sides)].map((line) => {
						const notes = line && sheet.notes.get(line);

						return (
							notes && (
								<Notes
									id={sheet.id}
									notes={notes}
									now={spotAt(sheet.path, line)}
								/>
							)
						);
					})}
				</Fragment>
			))}
		</>
	);
}

export function DiffLines(props: { sheet: Sheet; lines: Painted[] }): VNode {
	const rows = rowsOf(props.lines, props.sheet.split);
	const stretches = [];

	for (let at = STRETCH; at < rows.length; at += STRETCH)
		stretches.push(rows.slice(at, at + STRETCH));
	return (
		<>
			<Rows sheet={props.sheet} rows={rows.slice(0, STRETCH)} />
			{stretches.map((stretch) => (
				<Windowed estimate={stretch.length * LINE_HEIGHT}>
					{() => <Rows sheet={props.sheet} rows={stretch} />}
				</Windowed>
			))}
		</>
	);
}

// The up and down arrows move between the lines' buttons.
export function stepLines(event: KeyboardEvent): void {
	const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
	const from = event.target as HTMLElement;

	if (!step || event.altKey || !from.matches(".diff-number")) return;

	const all = [
		...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(
			".diff-number",
		),
	];

	event.preventDefault();
	all[all.indexOf(from) + step]?.focus();
}
