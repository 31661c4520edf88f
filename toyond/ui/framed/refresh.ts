// Showing a change of the files in a page that would not show it by itself.

import { hear, wasPosted } from "./toyon";

// To load it again would repeat the form that led here.
let leftAlone = wasPosted;

// For a page that hears from its server, or holds what the user has typed.
export function leaveAlone(): void {
	leftAlone = true;
}

export function refreshWhenAsked(): void {
	addEventListener("input", leaveAlone, true);
	hear("changed", () => leftAlone || location.reload());
}
