// What an agent offered when it last ran in a worktree.

import { useQuery } from "../core/query";
import { version } from "../core/store";

export interface Offer {
	current: string | null;
	choices: { value: string; name: string | null }[];
}

export interface Offers {
	commands?: {
		name: string;
		description: string | null;
		hint: string | null;
	}[];
	model?: Offer;
	effort?: Offer;
}

// With no worktree, they are those that the agent last made anywhere.
export function useOffers(id: string | undefined, agent?: string): Offers {
	const other = agent ? `/agents/${agent}/offers` : null;

	return (
		useQuery<Offers>(
			id ? `/worktrees/${id}/offers` : other,
			{},
			version("offers", id),
		).data ?? {}
	);
}
