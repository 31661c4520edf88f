// What stands in a preview's place while there is no page to show.

import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { api } from "../core/api";
import { useAction } from "../core/query";
import { go, linkTo } from "../core/route";
import { phone } from "../core/screen";
import { REMOTE } from "../core/session";
import { cardsOf } from "../core/store";
import type { Card, Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Icon, Spinner } from "../kit/Icon";
import { Empty, Pending } from "../kit/Status";
import { toast } from "../kit/Toasts";
import { showSettings } from "../shell/dialogs";
import { Log, useLog } from "./Log";
import { ofLog, quote } from "./quotes";
import { addressOf, type Server, type Servers, serverPath } from "./servers";
import type { Visit } from "./visit";

const EARLIER_RUNS = /^.*\n(?=\[toyon\] starting: )/s;

interface About {
	worktree: Worktree;
	server: Server;
}

function Waiting(props: { title: string; children: ComponentChildren }): VNode {
	return (
		<div class="empty" role="status">
			<Spinner />
			<h2>{props.title}</h2>
			<p class="muted">{props.children}</p>
		</div>
	);
}

function NoServer({ worktree }: { worktree: Worktree }): VNode {
	const { busy, run } = useAction();

	async function readSettings(): Promise<void> {
		const args = { path: worktree.project, again: true };
		const { card } = await api.post<{ card?: Card }>("/projects", args);

		if (!card) toast("The settings have not changed");
	}

	return (
		<Empty
			icon="preview"
			title="This project has no dev server"
			action={
				<>
					<Button
						icon="settings"
						onClick={() => showSettings(worktree.project)}
					>
						Edit the settings
					</Button>
					<Button icon="reload" busy={busy} onClick={() => run(readSettings)}>
						Read the settings again
					</Button>
				</>
			}
		>
			To see the app here as it changes, name its server under <code>run</code>{" "}
			in the project’s settings. Each worktree then runs its own copy.
		</Empty>
	);
}

function Unapproved({ worktree }: { worktree: Worktree }): VNode {
	const show = () => go(linkTo(worktree.id, "chat"));

	return (
		<Empty
			icon="lock"
			title="The project’s settings wait for you"
			action={phone.value && <Button onClick={show}>Review them</Button>}
		>
			Nothing of the project’s runs before you have seen it listed. Approve the
			settings in the chat, and its dev server starts.
		</Empty>
	);
}

function Retry(props: { path: string; children: string }): VNode {
	const { busy, run } = useAction();

	return (
		<Button
			icon="reload"
			busy={busy}
			onClick={() => run(() => api.post(props.path))}
		>
			{props.children}
		</Button>
	);
}

function Crashed({ worktree, server }: About): VNode {
	const log = useLog(worktree, server)?.replace(EARLIER_RUNS, "");
	const send = () => quote(worktree.id, ofLog(server, log ?? ""));

	return (
		<div class="empty preview-crashed">
			<Icon name="failed" />
			<h2>
				<bdi>{server.name}</bdi> has crashed
			</h2>
			<p class="muted">
				It ran <code>{server.command}</code>
			</p>
			<Log text={log} />
			<div class="row">
				<Button
					look="primary"
					icon="chat"
					disabled={log === undefined}
					onClick={send}
				>
					Send to the agent…
				</Button>
				<Retry path={`${serverPath(worktree, server)}/restart`}>Restart</Retry>
			</div>
		</div>
	);
}

function Unwalled({ server }: { server: Server }): VNode {
	return (
		<Empty
			icon="external"
			title={`${server.name} runs outside the walls`}
			action={
				!REMOTE && (
					<a
						class="button plain"
						href={server.url}
						target="_blank"
						rel="noreferrer"
					>
						Open it in a tab
					</a>
				)
			}
		>
			It serves all the project’s worktrees from your main checkout, at{" "}
			<code>{server.url}</code> on Toyon’s machine.
		</Empty>
	);
}

// No event tells when a server listens.  Until then the frame has a page of the
// relay's, which loads again every second.
function Starting(props: {
	server: Server;
	visit?: Visit;
	recheck(): void;
}): VNode {
	const { name, command } = props.server;

	useEffect(() => {
		props.recheck();
	}, [props.visit?.loads.value]);
	return (
		<Waiting title={`Starting ${name}`}>
			Waiting for <code>{command}</code> to listen. If it takes long, its log is
			in the menu above.
		</Waiting>
	);
}

function hasPage({ state, listening }: Server, visit?: Visit): boolean {
	if (visit === undefined || state !== "running") return false;
	if (visit.speaks.value) return true;
	return visit.loads.value > 0 && listening !== null;
}

// The address that a frame can load now, if there is one.
export function loadable(
	worktree: Worktree,
	servers: Servers,
	server?: Server,
): string | null {
	return servers.opened && server?.state === "running"
		? addressOf(worktree, server)
		: null;
}

// Null when the page is there to see.
export function standby(
	worktree: Worktree,
	servers: Servers,
	server?: Server,
	visit?: Visit,
): VNode | null {
	const { id, project, state, error } = worktree;

	if (server && hasPage(server, visit)) return null;
	if (!server && cardsOf(project, id).some(({ kind }) => kind === "settings"))
		return <Unapproved worktree={worktree} />;
	if (!servers.data || servers.error)
		return <Pending what="the preview" answer={servers} />;
	if (!server) return <NoServer worktree={worktree} />;
	if (state === "preparing")
		return (
			<Waiting title="Setting up">
				The preview starts when the project’s setup has finished.
			</Waiting>
		);
	if (server.state === "failed")
		return <Crashed key={server.name} worktree={worktree} server={server} />;
	if (server.state === "starting" && state === "failed")
		return (
			<Empty
				icon="failed"
				title="The preview waits for setup"
				action={<Retry path={`/worktrees/${id}/setup`}>Run setup again</Retry>}
			>
				{error}
			</Empty>
		);
	if (servers.opened && server.state.startsWith("stop"))
		return (
			<Empty
				icon="stop"
				title={`${server.name} is stopped`}
				action={<Retry path={`/worktrees/${id}/open`}>Start it</Retry>}
			/>
		);
	if (!server.sandbox) return <Unwalled server={server} />;
	if (
		REMOTE &&
		servers.opened &&
		server.url === worktree.preview &&
		worktree.remotePreview === null
	)
		return (
			<Empty
				icon="globe"
				title="This preview has no port now"
				action={<Retry path={`/worktrees/${id}/open`}>Show it</Retry>}
			>
				Eight previews can be seen remotely at a time, and others were opened
				since.
			</Empty>
		);
	if (servers.opened && addressOf(worktree, server) === null)
		return (
			<Empty icon="globe" title="This server cannot be seen from here">
				It runs, but has no remote address. Open Toyon on its own machine, or
				see toyon-remote(7).
			</Empty>
		);
	return <Starting server={server} visit={visit} recheck={servers.retry} />;
}
