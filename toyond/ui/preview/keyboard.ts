// Keeping a framed page from steering the user's keys.
//
// A page can take the focus, and can hand it back to Toyon just before a key that
// was meant for the page.  So after a frame has had the focus, no key reaches
// Toyon's controls until the user clicks, tabs, goes somewhere or writes.

import { commandFor, keysOf } from "../core/commands";
import { hint } from "../kit/Toasts";

// None of these sends, answers or changes anything.
const HARMLESS = /^((shift\+)?tab|alt\+(\d|up|down)|mod\+k)$/;
const HARMLESS_GROUPS = ["View", "Preview"];
const TO_MESSAGE = "Write a message";

let held: "all" | "all but text" | "commands" | null = null;
let pointing = false; // a click is about to move the focus
let lastFrame: Element | null = null;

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

function isHarmless(event: KeyboardEvent): boolean {
	const group = commandFor(event)?.group ?? "";

	return HARMLESS.test(keysOf(event)) || HARMLESS_GROUPS.includes(group);
}

function onKeyDown(event: KeyboardEvent): void {
	const { key, target } = event;

	if (held === null || event.getModifierState(key)) return;

	const toMessage = commandFor(event)?.title === TO_MESSAGE;
	if (toMessage || isHarmless(event)) {
		held = toMessage ? "all but text" : null;
		return;
	}

	if (held === "commands" && !commandFor(event)) return;
	event.stopImmediatePropagation();
	if (target === gateOf(lastFrame)) return;
	if (held === "all but text" && target instanceof HTMLTextAreaElement) {
		if (key !== "Enter") return;
		event.preventDefault();
		hint("Write something first, or press Send");
		return;
	}
	event.preventDefault();
	gateOf(lastFrame)?.focus();
}

function onBlur(): void {
	if (!document.activeElement?.matches("iframe")) return;
	held = "all";
	lastFrame = document.activeElement;
}

// The user tabbed out of the frame, to a control that they may well want.
function onKeyUp({ key }: KeyboardEvent): void {
	if (key === "Tab" && held === "all") held = "commands";
}

// A frame can also come by the focus while the window is in the background.
function onFocus(): void {
	const frame = document.querySelector(".preview-slot:not([inert]) iframe");
	const unplaced = document.activeElement?.matches("body, iframe");

	if (pointing || !unplaced || !frame?.checkVisibility()) return;
	held ??= "all";
	lastFrame = frame;
}

function onMouseDown(): void {
	held = null;
	pointing = true;
	setTimeout(() => {
		pointing = false;
	});
}

function release(): void {
	held = null;
}

addEventListener("blur", onBlur);
addEventListener("focus", onFocus);
addEventListener("keydown", onKeyDown, true);
addEventListener("input", release, true);
addEventListener("mousedown", onMouseDown, true);
addEventListener("keyup", onKeyUp, true);
