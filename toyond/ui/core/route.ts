// Where the user is.  It is in the fragment, so that Back and reloading work.

import { signal } from "@preact/signals";
import { address, type Query } from "./api";

export type View =
	"chat" | "preview" | "changes" | "files" | "terminal" | "walls" | "variants";

export interface Route {
	page: string; // "w", "new", "open", "archive", or "" for none
	id: string; // of the worktree, or for "new" the project
	view: string;
	// The view's own: path and line for files and changes, seq for the chat.
	params: URLSearchParams;
}

function current(): Route {
	const [path = "", query] = location.hash.slice(1).split("?");
	const [, page = "", id = "", view = ""] = path.split("/");

	// An id goes into the path of requests.
	return {
		page,
		id: /^\w*$/.test(id) ? id : "unknown",
		view,
		params: new URLSearchParams(query),
	};
}

export const route = signal(current());

addEventListener("hashchange", () => {
	route.value = current();
});

// Without a view, the worktree opens as it was left.
export function linkTo(id: string, view?: View, params?: Query): string {
	return address(`#/w/${id}${view ? `/${view}` : ""}`, params);
}

export function go(link: string, how: "push" | "replace" = "push"): void {
	if (link !== location.hash) history[`${how}State`](null, "", link);
	route.value = current();
}
