// Opening a file by a few letters of its name.  Keys typed right after its
// shortcut must not be lost, so it is in the first load.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../core/query";
import { go, linkTo } from "../core/route";
import { Icon } from "../kit/Icon";
import { Picker } from "../kit/Picker";
import { nameOf, PathName } from "./PathName";
import { type Paths, usePaths } from "./paths";

const SHOWN_MAX = 50;

function hasInOrder(text: string, letters: string): boolean {
	let at = 0;

	for (const letter of letters) {
		at = text.indexOf(letter, at) + 1;
		if (at === 0) return false;
	}
	return true;
}

// Of a path that has the letters.  Lower is better.
function rank(path: string, wanted: string): number {
	const name = nameOf(path);

	if (name.includes(wanted)) return name.startsWith(wanted) ? 0 : 1;
	if (path.includes(wanted)) return 2;
	return hasInOrder(name, wanted) ? 3 : 4;
}

// The shorter of two that rank alike wins.  Only the best so far are kept, as
// sorting every path would take longer than a key may.
function best(paths: string[], wanted: string): string[] {
	const kept: { path: string; score: number }[] = [];

	for (const path of paths) {
		const lower = path.toLowerCase();
		if (!hasInOrder(lower, wanted)) continue;

		const score = rank(lower, wanted) * 1e6 + path.length;
		const at = kept.findLastIndex((one) => one.score <= score) + 1;

		if (at === SHOWN_MAX || kept.some((one) => one.path === path)) continue;
		kept.splice(at, 0, { path, score });
		kept.splice(SHOWN_MAX);
	}
	return kept.map(({ path }) => path);
}

export function QuickOpen({ id }: { id: string }): VNode {
	const [query, setQuery] = useState("");
	const [, name = "", line] = /^(.*?)(?::(\d*))?$/s.exec(query.trim()) ?? [];
	const { data, error } = usePaths(id);
	const beyond = useQuery<Paths>(
		data && data.total > data.paths.length ? `/worktrees/${id}/files` : null,
		{ query: name },
	);
	const paths = (data?.paths ?? []).concat(beyond.data?.paths ?? []);

	return (
		<Picker
			title="Open a file by name, or name:line"
			query={query}
			onQuery={setQuery}
			empty={
				error ?? (data ? "No file has such a name." : "Loading the files…")
			}
			options={best(paths, name.toLowerCase().replaceAll(" ", "")).map(
				(path) => ({
					key: path,
					run: () => go(linkTo(id, "files", { path, line: line || undefined })),
					content: (
						<>
							<Icon name="file" />
							<PathName path={path} />
						</>
					),
				}),
			)}
		/>
	);
}
