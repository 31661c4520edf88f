// All the paths in a worktree that git does not ignore.

import { useEffect, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { type Answer, useQuery } from "../core/query";
import { version } from "../core/store";
import { looks } from "../review/shown";

const PATHS_MAX = 50_000;
const limit = 5000;

// There are fewer paths than the total only in a huge worktree.
export interface Paths {
	total: number;
	paths: string[];
}

async function complete(id: string, first: Paths): Promise<Paths> {
	let { paths, total } = first;

	while (paths.length < Math.min(total, PATHS_MAX)) {
		const page = await api.get<Paths>(`/worktrees/${id}/files`, {
			offset: paths.length,
			limit,
		});

		paths = paths.concat(page.paths);
		total = page.total;
	}
	return { paths, total };
}

export function usePaths(id: string): Answer<Paths> {
	const fresh = version("changes", id) + looks.value;
	const first = useQuery<Paths>(`/worktrees/${id}/files`, { limit }, fresh);
	const [got, setGot] = useState<{ data?: Paths; error?: string }>({});

	useEffect(() => {
		let wanted = true;

		if (first.data)
			complete(id, first.data).then(
				(data) => wanted && setGot({ data }),
				(error) =>
					wanted && setGot((old) => ({ ...old, error: explain(error) })),
			);
		return () => {
			wanted = false;
		};
	}, [first.data]);

	return {
		data: got.data ?? first.data,
		error: first.error ?? got.error,
		retry: first.retry,
	};
}
