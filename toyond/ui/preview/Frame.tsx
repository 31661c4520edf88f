// A preview's page, in a frame that it cannot reach out of.

import "./preview.css";

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Worktree } from "../core/types";
import { leaveFrame } from "./keyboard";
import { readMessage } from "./messages";
import { loadable, standby } from "./Standby";
import { mainServer, useServers } from "./servers";
import { Visit } from "./visit";

// All that an app may need, but navigating Toyon's page.
const SANDBOX =
	"allow-scripts allow-same-origin allow-forms allow-modals allow-downloads " +
	"allow-popups allow-popups-to-escape-sandbox allow-pointer-lock";

// Leave to read the clipboard would be asked in Toyon's name, for all previews.
const ALLOW = "clipboard-write; fullscreen; autoplay";

// A server that watches its files may look only once a second.
const NOTICE_MS = 1500;

function useChanges(visit: Visit, { changes }: Worktree): void {
	const shown = useRef(changes?.commit);

	useEffect(() => {
		const before = shown.current;

		shown.current = changes?.commit;
		if (before === undefined ? !changes?.files : before === shown.current)
			return;

		const timer = setTimeout(() => visit.filesChanged(), NOTICE_MS);
		return () => clearTimeout(timer);
	}, [changes?.commit]);
}

export function Page(props: { visit: Visit; worktree: Worktree }): VNode {
	const { visit, worktree } = props;
	const { url, serial } = visit.source.value;
	const element = useRef<HTMLIFrameElement>(null);

	function onMessage({ source, origin, data }: MessageEvent): void {
		const frame = element.current;

		if (!frame || source !== frame.contentWindow) return;
		if (origin !== new URL(visit.home).origin) return;

		const message = readMessage(data, visit.home);
		const leaving =
			message?.type === "leave" ||
			(message?.type === "cancelled" && visit.picking.value);

		if (leaving && document.activeElement === frame) leaveFrame(frame);
		if (message) visit.hear(message);
	}

	useChanges(visit, worktree);
	useLayoutEffect(() => {
		visit.frame = element.current;
		addEventListener("message", onMessage);
		return () => removeEventListener("message", onMessage);
	}, [visit, serial]);

	return (
		<div class="preview-page">
			<iframe
				key={`${visit.home} ${serial}`}
				ref={element}
				title={`Preview of ${worktree.title}`}
				sandbox={SANDBOX}
				allow={ALLOW}
				src={url}
				onLoad={() => visit.loaded()}
			/>
			<button
				type="button"
				class="preview-gate"
				tabIndex={-1}
				onClick={() => element.current?.focus()}
			>
				The keyboard is back in Toyon. Tab moves on; Enter returns to the page.
			</button>
		</div>
	);
}

// A worktree's preview with no controls, as for variants side by side.
export function Frame({ worktree }: { worktree: Worktree }): VNode {
	const servers = useServers(worktree);
	const server = mainServer(worktree, servers.data);
	const url = loadable(worktree, servers, server);
	const visit = useMemo(() => (url ? new Visit(url) : undefined), [url]);
	const instead = standby(worktree, servers, server, visit);

	return (
		<div class="pane preview-stage">
			{visit && (
				<div class="preview-slot" inert={!!instead}>
					<Page visit={visit} worktree={worktree} />
				</div>
			)}
			{instead && <div class="pane preview-standby">{instead}</div>}
		</div>
	);
}
