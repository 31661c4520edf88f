// Which work the user is looking at, so that no other lands in its place.

import { signal } from "@preact/signals";

// By worktree: the commit whose diff is on the screen.
export const onScreen = new Map<string, string>();

// Toyon does not watch the files, so it hears nothing of another editor's work.
export const looks = signal(0);

export function lookAgain(): void {
	looks.value++;
}

addEventListener("focus", lookAgain);
