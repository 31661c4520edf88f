// The script that the relay adds to each HTML page of a framed preview.  It shares
// the page with the app, so Toyon trusts it no more.  toyon-api(7) lists the
// messages.

import { detourLocalCalls } from "./detour";
import { reportErrors } from "./errors";
import { shareKeyboard } from "./keyboard";
import { reportMoves } from "./moves";
import { writePackedPage } from "./packed";
import { pickWhenAsked } from "./picking";
import { refreshWhenAsked } from "./refresh";
import { isPacked, tell } from "./toyon";

detourLocalCalls();
if (parent !== window && parent === top) {
	shareKeyboard();
	reportErrors();
	reportMoves();
	pickWhenAsked();
	refreshWhenAsked();
	tell("ready");
}
if (isPacked) writePackedPage();
