// All the paths in a worktree that git does not ignore.

import { type Answer, useQuery } from "../core/query";
import { version } from "../core/store";
import { looks } from "../review/shown";

const limit = 200_000;

// There are fewer paths than the total only in a huge worktree.
export interface Paths {
	total: number;
	paths: string[];
}

export function usePaths(id: string): Answer<Paths> {
	const fresh = version("changes", id) + looks.value;

	return useQuery<Paths>(`/worktrees/${id}/files`, { limit }, fresh);
}
