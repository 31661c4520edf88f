// Edits that are not saved yet, and the form that a file's text has on the disk.

import type { Signal } from "@preact/signals";
import { remembered } from "../core/remember";

const BOM = "\uFEFF";

export interface Edit {
	path: string;
	text: string; // as it would be saved
	version: string; // of the file that it was made from
}

export function editsOf(id: string): Signal<Edit[]> {
	return remembered<Edit[]>(`edits ${id}`, []);
}

export function editOf(id: string, path: string): Edit | undefined {
	return editsOf(id).value.find((edit) => edit.path === path);
}

// Without an edit, forgets the path's.
export function setEdit(id: string, path: string, edit?: Edit): void {
	const edits = editsOf(id);
	const others = edits.peek().filter((other) => other.path !== path);

	edits.value = edit ? [...others, edit] : others;
}

// What the editor does not show, and saving puts back.
export interface Form {
	bom: boolean;
	crlf: boolean; // every line ends so; in a mixed file each return is shown
}

export function formOf(text: string): Form {
	return {
		bom: text.startsWith(BOM),
		crlf: text.includes("\r\n") && !/(?<!\r)\n/.test(text),
	};
}

export function toEditor(text: string, { bom, crlf }: Form): string {
	const body = bom ? text.slice(1) : text;

	return crlf ? body.replaceAll("\r\n", "\n") : body;
}

export function toDisk(text: string, { bom, crlf }: Form): string {
	return (bom ? BOM : "") + (crlf ? text.replaceAll("\n", "\r\n") : text);
}
