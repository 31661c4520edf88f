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

	return [...letters].every((letter) => {
		at = text.indexOf(letter, at) + 1;
		return at > 0;
	});
}

// Lower is better, and -1 is no match.
function rank(path: string, wanted: string): number {
	const name = nameOf(path);

	if (!hasInOrder(path, wanted)) return -1;
	return [
		name.startsWith(wanted),
		name.includes(wanted),
		path.includes(wanted),
		hasInOrder(name, wanted),
		true,
	].indexOf(true);
}

function best(paths: string[], wanted: string): string[] {
	return paths
		.map((path) => ({ path, rank: rank(path.toLowerCase(), wanted) }))
		.filter((one) => one.rank >= 0)
		.sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
		.slice(0, SHOWN_MAX)
		.map(({ path }) => path);
}

export function QuickOpen({ id }: { id: string }): VNode {
	const [query, setQuery] = useState("");
	const [, name = "", line] = /^(.*?)(?::(\d*))?$/s.exec(query.trim()) ?? [];
	const { data, error } = usePaths(id);
	const beyond = useQuery<Paths>(
		data && data.total > data.paths.length ? `/worktrees/${id}/files` : null,
		{ query: name },
	);
	const paths = new Set([
		...(data?.paths ?? []),
		...(beyond.data?.paths ?? []),
	]);

	return (
		<Picker
			title="Open a file by name, or name:line"
			query={query}
			onQuery={setQuery}
			empty={
				error ?? (data ? "No file has such a name." : "Loading the files…")
			}
			options={best([...paths], name.toLowerCase().replaceAll(" ", "")).map(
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
