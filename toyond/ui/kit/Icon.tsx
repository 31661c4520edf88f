// Line drawings on a grid of 16.

import type { VNode } from "preact";

const RING = "M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8";

const PATHS = {
	alert: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
	archive: "M2 3h12v3H2zM3 6v7h10V6M6.5 8.8h3",
	attach:
		"m13 7.5-5 5a3.2 3.2 0 0 1-4.5-4.5l5-5a2.1 2.1 0 0 1 3 3l-5 5A1 1 0 0 1 5 9.5l4.5-4.5",
	back: "M13 8H3m4-4L3 8l4 4",
	bell: "M4 7a4 4 0 0 1 8 0v2.5l1.2 2H2.8L4 9.5zM6.7 13.7h2.6",
	branch:
		"M4.5 2v8.5m0 0a1.7 1.7 0 1 0 .01 0M11.5 5.5a1.7 1.7 0 1 0-.01 0c0 3-7 1.5-7 5",
	changes: "M8 2.5v7M4.5 6h7M4.5 13h7",
	chat: "M2.5 4a1 1 0 0 1 1-1h9a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H7l-3 2.5V11h-.5a1 1 0 0 1-1-1z",
	check: "m3.5 8.5 3 3 6-7",
	circle: RING,
	close: "m4 4 8 8m0-8-8 8",
	copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
	desktop: "M2 3h12v8H2zM6 13.5h4",
	done: `${RING}m3.5.2 1.8 1.8 3.2-3.7`,
	down: "m4.5 6.5 3.5 3.5 3.5-3.5",
	edit: "m10.5 2.8 2.7 2.7-7.5 7.5-3.2.5.5-3.2z",
	enlarge: "M9.5 2.5h4v4m0-4L9 7M6.5 13.5h-4v-4m0 4L7 9",
	external: "M7 3.5H3v9.5h9.5V9M9.5 2.5h4v4m0-4L7.5 8.5",
	failed: `${RING}m4-2 4 4m0-4-4 4`,
	file: "M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5",
	folder: "M2 3.5h4L7.5 5H14v8H2z",
	forward: "M3 8h10M9 4l4 4-4 4",
	globe: `${RING}h12M8 2c-3 3-3 9 0 12 3-3 3-9 0-12`,
	info: `${RING}m6-.3V11M8 5.2v.1`,
	keyboard: "M1.5 4h13v8h-13zM5 9.7h6M4.5 6.7h.1m2.2 0h.1m2.2 0h.1m2.2 0h.1",
	land: "M8 2v8M4.7 7 8 10.3 11.3 7M3 13.5h10",
	left: "M9.5 4.5 6 8l3.5 3.5",
	lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
	moon: "M13.3 9.7A5.7 5.7 0 1 1 6.3 2.7a5.2 5.2 0 0 0 7 7",
	more: "M3 8a.5.5 0 1 0 0-.01M7.5 8a.5.5 0 1 0 0-.01M12 8a.5.5 0 1 0 0-.01",
	phone: "M4.5 1.8h7v12.4h-7zM7.3 12h1.4",
	pick: "m6.5 6.5 7.5 2.8-3.3 1.4L9.3 14zM12 5V2.5H2.5V12H5",
	plan: "M6.5 4h7M6.5 8h7M6.5 12h7M2.5 4h1M2.5 8h1M2.5 12h1",
	plus: "M8 3v10M3 8h10",
	preview: "M2 3h12v10H2zM2 6h12",
	question: `${RING}m4.3-1.5a1.7 1.7 0 1 1 2.5 1.5c-.6.3-.8.6-.8 1.1M8 11.2v.1`,
	rail: "M2 3h12v10H2zM6 3v10",
	reload: "M13 8.5a5 5 0 1 1-1.5-4.1L13 6M13 2.5V6H9.5",
	rewind: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
	right: "M6.5 4.5 10 8l-3.5 3.5",
	search: "M2.5 7a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0m7.8 3.3 3.2 3.2",
	send: "M8 13V3M4 7l4-4 4 4",
	settings: "M2.5 5h7m3 0h1M2.5 11h1m3 0h7M11 3.3v3.4M5 9.3v3.4",
	split: "M2 3h12v10H2zM8 3v10",
	stop: "M4.5 4.5h7v7h-7z",
	sun: "M5.5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M8 1.7V3m0 10v1.3M1.7 8H3m10 0h1.3M3.5 3.5l1 1m7 7 1 1m0-9-1 1m-7 7-1 1",
	sync: "M2.5 5.5h10L10 3M13.5 10.5h-10L6 13",
	terminal: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
	thought:
		"M6 11.5c0-2-2.2-2.5-2.2-5.3a4.2 4.2 0 0 1 8.4 0C12.2 9 10 9.5 10 11.5zM6.5 14h3",
	trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
	up: "m4.5 9.5 3.5-3.5 3.5 3.5",
	walls: "M8 1.8 13.2 3.6V8c0 3-2.2 5.1-5.2 6.2C5 13.1 2.8 11 2.8 8V3.6z",
};

export type IconName = keyof typeof PATHS;

export function Icon(props: { name: IconName; class?: string }): VNode {
	return (
		<svg
			class={`icon ${props.class ?? ""}`}
			viewBox="0 0 16 16"
			aria-hidden="true"
		>
			<path d={PATHS[props.name]} />
		</svg>
	);
}

export function Spinner(): VNode {
	return (
		<svg class="icon spinner" viewBox="0 0 16 16" aria-hidden="true">
			<path d={RING} opacity="0.25" />
			<path d="M2 8a6 6 0 0 1 6-6" />
		</svg>
	);
}
