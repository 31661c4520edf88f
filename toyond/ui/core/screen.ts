// What kind of screen the page is on.

import { type ReadonlySignal, signal } from "@preact/signals";
import { remembered } from "./remember";

function matches(query: string): ReadonlySignal<boolean> {
	const media = matchMedia(query);
	const value = signal(media.matches);

	media.onchange = () => {
		value.value = media.matches;
	};
	return value;
}

// One pane at a time.  The stylesheets use the same width.
export const phone = matches("(max-width: 860px)");
const systemIsDark = matches("(prefers-color-scheme: dark)");
export const theme = remembered<"system" | "light" | "dark">("theme", "system");

export function isDark(): boolean {
	return theme.value === "system" ? systemIsDark.value : theme.value === "dark";
}

theme.subscribe((name) => {
	document.documentElement.dataset.theme = name;
});
