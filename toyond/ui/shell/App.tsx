// The whole page.

import "./shell.css";

import type { VNode } from "preact";
import { token } from "../core/api";
import { useCommands } from "../core/commands";
import { remembered, unkept } from "../core/remember";
import { route } from "../core/route";
import { phone } from "../core/screen";
import { REMOTE, ticketError } from "../core/session";
import { connection } from "../core/socket";
import { projects, worktrees } from "../core/store";
import { upgraded } from "../core/upgrade";
import { Button } from "../kit/Button";
import { dialog } from "../kit/Dialog";
import { Spinner } from "../kit/Icon";
import { Splitter } from "../kit/Splitter";
import { Notice } from "../kit/Status";
import { Toasts } from "../kit/Toasts";
import { everywhere } from "./navigation";
import { Page } from "./Page";
import { Rail } from "./Rail";
import { railShown } from "./RailButton";
import { Workbench } from "./Workbench";

const railWidth = remembered("rail width", 264);

function SignedOut(): VNode {
	return (
		<main class="empty signed-out">
			<img src="/icon.svg" alt="" width="44" height="44" />
			<h1>Open Toyon from its machine</h1>
			<p class="muted">
				This browser is not signed in. Run this in a terminal there, and follow
				the link that it gives:
			</p>
			<code>{REMOTE ? "toyonctl pair" : "toyonctl"}</code>
			{ticketError.value && <Notice tone="red">{ticketError.value}</Notice>}
		</main>
	);
}

function Offline(): VNode {
	return (
		<div class="row offline amber" role="status">
			<Spinner />
			<span>
				Reconnecting to Toyon. If it has stopped, run{" "}
				<code>toyonctl start</code>.
			</span>
		</div>
	);
}

function Upgraded(): VNode {
	return (
		<div class="row offline amber" role="status">
			Toyon has been upgraded since this page was opened.
			<Button onClick={() => location.reload()}>Reload</Button>
		</div>
	);
}

function Full(): VNode {
	return (
		<div class="row offline amber" role="status">
			The browser has no room to keep what you write. Send or save it before you
			close this tab.
		</div>
	);
}

function SignedIn(): VNode {
	const { page, id } = route.value;
	const worktree = page === "w" ? worktrees.value.get(id) : undefined;
	const railAlone = phone.value && page === "" && !!projects.value?.length;
	const railBeside = !phone.value && railShown.value;

	useCommands(everywhere());
	return (
		<>
			{connection.value === "lost" && <Offline />}
			{upgraded.value && <Upgraded />}
			{unkept.value.length > 0 && <Full />}
			<div class="panes">
				{railBeside && (
					<aside class="side" style={{ width: `${railWidth.value}px` }}>
						<Rail />
						<Splitter
							label="The projects’ width"
							size={railWidth}
							side="left"
							min={200}
							max={440}
						/>
					</aside>
				)}
				<main class={railAlone ? "pane" : "pane main"}>
					{railAlone && <h1 class="unseen">Worktrees</h1>}
					{railAlone ? <Rail /> : !worktree && <Page />}
					<Workbench worktree={worktree} />
				</main>
			</div>
			{dialog.value}
			<Toasts />
		</>
	);
}

export function App(): VNode {
	return token.value === null ? <SignedOut /> : <SignedIn />;
}
