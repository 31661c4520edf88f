// Comments on lines: those that wait to be sent, and those being written.

import type { Signal } from "@preact/signals";
import type { Line } from "../code/paint";
import { type Answer, useQuery } from "../core/query";
import { remembered } from "../core/remember";
import { version } from "../core/store";

export interface Spot {
	path: string;
	line: number;
	old: boolean;
	quote: string | null;
}

export interface Comment extends Spot {
	id: number;
	text: string;
}

export type Note = Comment | Spot;

// The box that is to take the focus when it is next drawn.
export const writing = { key: "" };

export function keyOf(note: Note): string {
	return "id" in note
		? `${note.id}`
		: `${note.line} ${note.old} ${note.quote?.length} ${note.path}`;
}

export function useComments(id: string): Answer<Comment[]> {
	return useQuery(`/worktrees/${id}/comments`, {}, version("comments", id));
}

export function draftsOf(id: string): Signal<Spot[]> {
	return remembered<Spot[]>(`comments ${id}`, []);
}

// Apart from the list, so that typing does not draw the diffs again.
export function textOf(id: string, draft: Spot): Signal<string> {
	return remembered(`comment ${id} ${keyOf(draft)}`, "");
}

export function spotAt(path: string, line: Line): Spot {
	return {
		path,
		line: line.new ?? line.old ?? 1,
		old: line.new === null,
		quote: line.text,
	};
}

export function beginDraft(id: string, spot: Spot): void {
	const drafts = draftsOf(id);

	writing.key = keyOf(spot);
	drafts.value = [
		...drafts.peek().filter((other) => keyOf(other) !== writing.key),
		spot,
	];
}

export function dropDraft(id: string, draft: Spot): void {
	const drafts = draftsOf(id);

	textOf(id, draft).value = "";
	drafts.value = drafts.peek().filter((one) => keyOf(one) !== keyOf(draft));
}

// A note follows its code when lines move.  Under null are those whose is gone.
export function place<T extends Line>(
	notes: Note[],
	lines: T[],
): Map<T | null, Note[]> {
	const placed = new Map<T | null, Note[]>();

	for (const note of notes) {
		let [nearest, least]: [T | null, number] = [null, Infinity];

		for (const line of lines) {
			const away = Math.abs(
				((note.old ? line.old : line.new) ?? NaN) - note.line,
			);
			const fits = note.quote ? line.text === note.quote : away === 0;

			if (fits && away < least) [nearest, least] = [line, away];
		}
		placed.set(nearest, [...(placed.get(nearest) ?? []), note]);
	}
	return placed;
}
