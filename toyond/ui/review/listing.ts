// The files that a worktree has changed, kept current.

import { computed } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { type Answer, useQuery } from "../core/query";
import { remembered } from "../core/remember";
import { version } from "../core/store";
import { lastShown, looks, onScreen } from "./shown";

export const FILES_MAX = 50_000;
const PAGE_MAX = 5000;
const VIEWED_MAX = 3000;

export type Kind = "file" | "program" | "link" | "repository";

export interface ChangedFile {
	index: number;
	path: string;
	oldPath: string | null;
	status: "added" | "deleted" | "modified" | "renamed";
	kind: Kind | null;
	oldKind: Kind | null;
	blob: string | null;
	oldBlob: string | null;
	binary: boolean;
	added: number;
	removed: number;
	callout: boolean;
}

export interface Listing {
	commit: string | null;
	range: string;
	total: number;
	added: number;
	removed: number;
	callouts: string[];
	conflicts: string[];
	files: ChangedFile[];
}

// With neither, all the work.
export type Scope = { turn?: string; of?: string };

async function complete(id: string, first: Listing): Promise<Listing> {
	let { files } = first;

	while (files.length < Math.min(first.total, FILES_MAX)) {
		const page = await api.get<Listing>(`/worktrees/${id}/changes`, {
			range: first.range,
			offset: files.length,
			limit: PAGE_MAX,
		});

		files = files.concat(page.files);
	}
	return { ...first, files };
}

// The first page shows at once.  Later listings replace it only when whole, so
// that the reader's place stays.  Key the component by the id and the scope.
export function useListing(id: string, scope: Scope = {}): Answer<Listing> {
	const fresh = version("changes", id) + looks.value;
	const first = useQuery<Listing>(`/worktrees/${id}/changes`, scope, fresh);
	const [got, setGot] = useState<{ data?: Listing; error?: string }>({});
	const commit = got.data?.commit;

	useEffect(() => {
		const [next, last] = [first.data, got.data];
		let wanted = true;

		if (next === undefined) return;
		if (last === undefined) setGot({ data: next });
		complete(
			id,
			last?.range === next.range ? { ...next, files: last.files } : next,
		).then(
			(data) => wanted && setGot({ data }),
			(error) => wanted && setGot((old) => ({ ...old, error: explain(error) })),
		);
		return () => {
			wanted = false;
		};
	}, [first.data]);

	useLayoutEffect(() => {
		if (!commit) return;
		lastShown.set(id, commit);
		onScreen.add(id);
		return () => {
			onScreen.delete(id);
		};
	}, [commit]);

	return { ...got, error: first.error ?? got.error, retry: first.retry };
}

const marks = remembered<string[]>("viewed", []);
const viewed = computed(() => new Set(marks.value));

// It has the file's content in it, so a mark lapses when that changes.
function markOf(
	id: string,
	{ path, kind, blob, oldBlob }: ChangedFile,
): string {
	return `${id} ${oldBlob?.slice(0, 16)} ${blob} ${kind} ${path}`;
}

export function isViewed(id: string, file: ChangedFile): boolean {
	return viewed.value.has(markOf(id, file));
}

export function setViewed(id: string, file: ChangedFile, on: boolean): void {
	const mark = markOf(id, file);
	const others = marks.peek().filter((other) => other !== mark);

	marks.value = on ? [...others.slice(1 - VIEWED_MAX), mark] : others;
}
