// Which work the user has looked at, so that no other lands in its place.

import { signal } from "@preact/signals";

// The click that brings the window forward may be on Land, and means the old diff.
const CLICK_MS = 400;

// By worktree: the commit whose diff was last on the screen.
export const lastShown = new Map<string, string>();

// The worktrees whose diff is there now.
export const onScreen = new Set<string>();

// Toyon does not watch the files, so it hears nothing of another editor's work.
export const looks = signal(0);

export function lookAgain(): void {
	looks.value++;
}

addEventListener("focus", () => setTimeout(lookAgain, CLICK_MS));
