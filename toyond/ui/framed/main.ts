// The script that the relay adds to each HTML page of a framed preview.  It shares
// the page with the app, so Toyon trusts it no more.  toyon-api(7) lists the
// messages.

import { reportErrors } from "./errors";
import { reportMoves } from "./moves";
import { pickWhenAsked } from "./picking";
import { tell } from "./toyon";

function offerWayOut(event: KeyboardEvent): void {
	if (event.key !== "Escape" || !event.shiftKey) return;

	event.preventDefault();
	event.stopImmediatePropagation();
	tell("leave");
}

if (parent !== window && parent === top) {
	addEventListener("keydown", offerWayOut, true);
	reportErrors();
	reportMoves();
	pickWhenAsked();
	tell("ready");
}
