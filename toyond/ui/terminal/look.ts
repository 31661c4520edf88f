// A terminal's colours and type, from the design tokens.

import type { ITerminalOptions } from "@xterm/xterm";
import { isDark } from "../core/screen";

const READABLE_CONTRAST = 4.5;

// The host has the terminal's font.
export function lookOf(host: HTMLElement): ITerminalOptions {
	const style = getComputedStyle(host);
	const [black, white] = isDark()
		? ["line-strong", "text"]
		: ["text", "line-strong"];

	// A token holds both themes' colours until a property uses it.
	function colour(token = ""): string {
		host.style.color = `var(--${token})`;
		return style.color;
	}

	const hues = Object.entries({
		Red: "red",
		Green: "green",
		Yellow: "amber",
		Blue: "blue",
		Magenta: "violet",
		Cyan: "accent",
		White: white,
	}).flatMap(([hue, token]) => [
		[hue.toLowerCase(), colour(token)],
		[`bright${hue}`, colour(token)],
	]);

	return {
		fontFamily: style.fontFamily,
		fontSize: Number.parseFloat(style.fontSize),
		lineHeight: 1.2,
		minimumContrastRatio: READABLE_CONTRAST,
		theme: {
			...Object.fromEntries(hues),
			black: colour(black),
			brightBlack: colour("muted"),
			background: colour("sunken"),
			cursorAccent: colour("sunken"),
			selectionBackground: colour("blue"),
			cursor: colour("text"),
			foreground: colour("text"),
		},
	};
}
