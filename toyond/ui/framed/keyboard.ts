// Leaving the keyboard to the user, who may be writing beside the frame.

import { tell } from "./toyon";

function offerWayOut(event: KeyboardEvent): void {
	if (event.key !== "Escape" || !event.shiftKey) return;

	event.preventDefault();
	event.stopImmediatePropagation();
	tell("leave");
}

export function shareKeyboard(): void {
	const { focus } = HTMLElement.prototype;

	// Many apps focus a field as they load, which is at each of the agent's edits.
	HTMLElement.prototype.focus = function (options): void {
		if (document.hasFocus() || navigator.userActivation.isActive)
			focus.call(this, options);
	};
	addEventListener("keydown", offerWayOut, true);
}
