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

export function useOffers(id: string | undefined): Offers {
	return (
		useQuery<Offers>(
			id ? `/worktrees/${id}/offers` : null,
			{},
			version("offers", id),
		).data ?? {}
	);
}
