// Keeping a framed page from steering the user's keys.
//
// A page can take the focus, and can hand it back to Toyon just before a key that
// was meant for the page.  So after a frame has had the focus, no key reaches
// Toyon's controls until the user clicks, tabs, goes somewhere or writes.

import { commandFor, keysOf } from "../core/commands";

// None of these sends, answers or changes anything.
const HARMLESS = /^((shift\+)?tab|alt\+(\d|up|down)|mod\+k)$/;
const HARMLESS_GROUPS = ["View", "Preview"];

// How long after a key the user is taken to be still at the keyboard.
const TYPING_MS = 3000;

let held: "all" | "all but text" | null = null;
let lastFrame: Element | null = null;
let typing: { at: number; target: EventTarget | null } | null = null;

function gateOf(frame: Element | null): HTMLElement | null | undefined {
	return frame?.parentElement?.querySelector(".preview-gate");
}

// The gate is a button that only leads back into the frame.
export function leaveFrame(frame: Element): void {
	const gate = gateOf(frame);

	held = "all";
	lastFrame = frame;
	gate?.focus();
}

// For when a page's message moves the focus to the message box.
export function allowOnlyText(): void {
	held = "all but text";
}

// For before Toyon itself gives a frame the focus.
export function yieldKeyboard(): void {
	typing = null;
}

function isHarmless(event: KeyboardEvent): boolean {
	const group = commandFor(event)?.group ?? "";

	return HARMLESS.test(keysOf(event)) || HARMLESS_GROUPS.includes(group);
}

function onKeyDown(event: KeyboardEvent): void {
	const { key, target } = event;

	typing = key === "Tab" ? null : { at: event.timeStamp, target };
	if (held === null || event.getModifierState(key)) return;
	if (isHarmless(event)) {
		held = keysOf(event) === "mod+i" ? "all but text" : null;
		return;
	}

	event.stopImmediatePropagation();
	if (target === gateOf(lastFrame)) return;
	if (held === "all but text" && target instanceof HTMLTextAreaElement) {
		if (key === "Enter") event.preventDefault();
		return;
	}
	event.preventDefault();
	gateOf(lastFrame)?.focus();
}

// An app that reloads often focuses a field, while the user writes beside it.
function takeBack(frame: Element): boolean {
	const pointless =
		matchMedia("(hover: hover)").matches && !frame.matches(":hover");

	if (!pointless || !(typing?.target instanceof HTMLElement)) return false;
	if (performance.now() - typing.at > TYPING_MS) return false;

	typing.target.focus();
	return document.activeElement !== frame;
}

function onBlur(): void {
	const frame = document.activeElement;
	const before = held;

	if (!frame?.matches("iframe")) return;
	held = "all";
	lastFrame = frame;

	// The focus cannot be moved while it is moving.
	setTimeout(() => {
		if (document.activeElement === frame && takeBack(frame))
			held = before ?? "all but text";
	});
}

function release(): void {
	held = null;
}

addEventListener("blur", onBlur);
addEventListener("keydown", onKeyDown, true);
addEventListener("input", release, true);
addEventListener("pointerdown", release, true);
addEventListener("pointerdown", yieldKeyboard, true);

// The user tabbed out of the frame, which got the key's first half.
addEventListener(
	"keyup",
	({ key, target }) => key === "Tab" && target !== document.body && release(),
	true,
);
