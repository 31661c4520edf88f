// What is kept of reading one list of diffs, while its files come and go from the page.

import { type Signal, signal } from "@preact/signals";
import type { Worktree } from "../core/types";
import { type ChangedFile, isViewed, setViewed } from "./listing";

export interface Reader {
	id: string; // of the worktree
	archived: boolean;
	// By path: those folded or unfolded by hand, and how much of each is wanted.
	folded: Signal<ReadonlyMap<string, boolean>>;
	pages: Signal<ReadonlyMap<string, number>>;
	// The file at the top, and the one last asked to be there.
	current: Signal<string | undefined>;
	target: Signal<{ path: string } | undefined>;
}

export function newReader({ id, state }: Worktree): Reader {
	return {
		id,
		archived: state === "archived",
		folded: signal(new Map()),
		pages: signal(new Map()),
		current: signal(undefined),
		target: signal(undefined),
	};
}

export function jump(reader: Reader, path: string): void {
	reader.current.value = path;
	reader.target.value = { path };
}

export function isFolded(reader: Reader, file: ChangedFile): boolean {
	return reader.folded.value.get(file.path) ?? isViewed(reader.id, file);
}

export function toggleFolded(reader: Reader, file: ChangedFile): void {
	const fold = !isFolded(reader, file);

	reader.folded.value = new Map(reader.folded.peek()).set(file.path, fold);
	if (reader.current.peek() === file.path) jump(reader, file.path);
}

export function toggleViewed(reader: Reader, file: ChangedFile): void {
	const others = new Map(reader.folded.peek());

	others.delete(file.path);
	reader.folded.value = others;
	setViewed(reader.id, file, !isViewed(reader.id, file));
	if (reader.current.peek() === file.path) jump(reader, file.path);
}
