// Following the app from one address to the next.

import { hear, tell } from "./toyon";

const STATES_MAX = 100;

// By address, what the app's router kept in the history there.
const states = new Map<string, unknown>();
let last = location.href;

function noteState(): void {
	states.delete(location.href);
	states.set(location.href, history.state);
	if (states.size > STATES_MAX) states.delete([...states.keys()][0] as string);
}

function moved(how: "push" | "replace" | "pop"): void {
	noteState();
	if (location.href !== last) tell("moved", { how });
	last = location.href;
}

function watch(how: "push" | "replace"): void {
	const original = history[`${how}State`];

	history[`${how}State`] = function (...args): void {
		original.apply(this, args);
		moved(how);
	};
}

// Going back for real could move Toyon's page, which shares the history.  A router
// cannot tell this from that.
function revisit({ url }: { url: string }): void {
	const [oldURL, state] = [location.href, states.get(url) ?? null];

	last = url;
	History.prototype.replaceState.call(history, state, "", url);
	dispatchEvent(new PopStateEvent("popstate", { state }));
	if (oldURL.split("#")[0] === url.split("#")[0])
		dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL: url }));
}

// Toyon's page frames no other site, and lets nothing take its own place.
function followLink(event: MouseEvent): void {
	const link = event.composedPath().find((e) => e instanceof HTMLAnchorElement);

	if (!link || event.defaultPrevented || !/^https?:/.test(link.href)) return;
	if (event.ctrlKey || event.metaKey || event.shiftKey) return;
	if (!/^(_self|_parent|_top|)$/.test(link.target)) return;

	const foreign = link.origin !== location.origin;
	if (foreign || /^_(parent|top)$/.test(link.target)) {
		event.preventDefault();
		open(link.href, foreign ? "_blank" : "_self", "noopener");
	}
}

export function reportMoves(): void {
	noteState();
	watch("push");
	watch("replace");
	addEventListener("popstate", () => moved("pop"));
	addEventListener("click", followLink);
	hear("revisit", revisit);
}
