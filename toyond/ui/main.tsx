// The web UI.  toyon-internals(7) says how it is put together.

import "./tokens.css";
import "./kit/base.css";
import "./kit/kit.css";

import { render } from "preact";
import { redeemTicket } from "./core/session";
import { stayConnected } from "./core/socket";
import { followEvents } from "./core/store";
import { watchForUpgrade } from "./core/upgrade";
import { App } from "./shell/App";
import { watchForAttention } from "./shell/attention";

await redeemTicket();
addEventListener("hashchange", redeemTicket);
stayConnected();
followEvents();
watchForAttention();
watchForUpgrade();
render(<App />, document.body);
