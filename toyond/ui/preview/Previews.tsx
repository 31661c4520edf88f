// The preview of the worktree in view, and those lately seen, kept as they were.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../core/api";
import { useCommands } from "../core/commands";
import { phone } from "../core/screen";
import { REMOTE } from "../core/session";
import { worktrees } from "../core/store";
import type { Worktree } from "../core/types";
import { Menu } from "../kit/Menu";
import { report } from "../kit/Toasts";
import { Errors, ServerLog } from "./Drawer";
import { Page } from "./Frame";
import { loadable, standby } from "./Standby";
import {
	addressOf,
	mainServer,
	type Server,
	serverPath,
	useServers,
} from "./servers";
import { Toolbar, width } from "./Toolbar";
import { Visit } from "./visit";

const KEPT_MAX = 6;
const DESKTOP_WIDTH = 1280;

interface Kept {
	worktree: string;
	visit: Visit;
	seen: number;
}

// A frame that moved in the page would reload, so each keeps its slot.
const slots = signal<(Kept | null)[]>(Array(KEPT_MAX).fill(null));
const front = signal<{ visit: Visit; covered: boolean } | null>(null);

// By worktree, the name of the server that the user chose.
const chosen = signal<Record<string, string>>({});

function find(worktree: string, url: string | null): Kept | undefined {
	return (
		slots.value.find((k) => k?.worktree === worktree && k.visit.home === url) ??
		undefined
	);
}

function keep(worktree: string, url: string): void {
	const all = slots.value.map((k) => (k?.visit.home === url ? null : k));
	const ages = all.map((kept) => kept?.seen ?? 0);

	slots.value = all.with(ages.indexOf(Math.min(...ages)), {
		worktree,
		visit: new Visit(url),
		seen: Date.now(),
	});
}

function ServerMenu(props: {
	worktree: Worktree;
	servers: Server[];
	server: Server;
	visit?: Visit;
	onLog(): void;
}): VNode {
	const { worktree, servers, server, visit } = props;

	// Of the others, it may not be known yet that they listen.
	function stateOf(one: Server): string {
		const silent = one === server && one.sandbox && one.listening === null;

		return one.state === "running" && silent && !visit?.speaks.value
			? "starting"
			: one.state;
	}

	function choose(name: string): void {
		chosen.value = { ...chosen.value, [worktree.id]: name };
	}

	function restart(): void {
		api
			.post(`${serverPath(worktree, server)}/restart`)
			.then(() => visit?.reload(), report);
	}

	useCommands([
		{ title: "Show the server’s log", group: "Servers", run: props.onLog },
		{ title: "Restart the server", group: "Servers", run: restart },
	]);
	return (
		<Menu
			label="Server"
			items={[
				...servers.map((one) => ({
					label: one.name,
					hint: stateOf(one) + (one.sandbox ? "" : ", outside the walls"),
					checked: one === server,
					run: () => choose(one.name),
				})),
				{ label: "Show its log", icon: "file", run: props.onLog },
				{ label: "Restart it", icon: "reload", run: restart },
			]}
		>
			<span class={`preview-light ${stateOf(server)}`} />
			<bdi>{server.name}</bdi>
			<span class="unseen">, {stateOf(server)}</span>
		</Menu>
	);
}

function Controls({ worktree }: { worktree: Worktree }): VNode {
	const { id } = worktree;
	const servers = useServers(worktree);
	const server =
		servers.data?.find(({ name }) => name === chosen.value[id]) ??
		mainServer(worktree, servers.data);
	const url = loadable(worktree, servers, server);
	const kept = find(id, server ? addressOf(worktree, server) : null);
	const visit = kept?.visit;
	const instead = standby(worktree, servers, server, visit);
	const [drawer, setDrawer] = useState<"errors" | "log" | null>(null);
	const close = () => setDrawer(null);

	useLayoutEffect(() => {
		if (url && !kept) keep(id, url);
	}, [url, kept]);

	useLayoutEffect(() => {
		if (!kept) return;

		kept.seen = Date.now();
		front.value = { visit: kept.visit, covered: !!instead };
		return () => {
			front.value = null;
		};
	}, [kept, !instead]);

	return (
		<>
			{server && (
				<Toolbar
					worktree={worktree}
					visit={instead ? undefined : visit}
					onErrors={() => setDrawer(drawer === "errors" ? null : "errors")}
				>
					<ServerMenu
						worktree={worktree}
						servers={servers.data ?? []}
						server={server}
						visit={visit}
						onLog={() => setDrawer("log")}
					/>
				</Toolbar>
			)}
			{instead && <div class="pane preview-standby">{instead}</div>}
			{visit?.picking.value && (
				<p class="preview-tip" role="status">
					{phone.value
						? "Tap an element"
						: "Click an element, or use the arrows and Enter. Esc cancels."}
				</p>
			)}
			{drawer === "errors" && visit && (
				<Errors worktree={worktree} visit={visit} onClose={close} />
			)}
			{drawer === "log" && server && (
				<ServerLog
					worktree={worktree}
					server={server}
					visit={visit}
					onClose={close}
				/>
			)}
		</>
	);
}

// Its page must not stay, to share an origin with the port's next worktree.
function lostPort({ visit }: Kept, worktree: Worktree): boolean {
	return (
		REMOTE &&
		new URL(visit.home).port !== "" &&
		visit.home !== worktree.remotePreview
	);
}

function Slot({ index }: { index: number }): VNode {
	const kept = slots.value[index];
	const worktree = kept && worktrees.value.get(kept.worktree);
	const gone =
		!!kept &&
		(!worktree || worktree.state === "archived" || lostPort(kept, worktree));
	const shown = front.value?.visit === kept?.visit ? front.value : null;

	useLayoutEffect(() => {
		if (gone) slots.value = slots.value.with(index, null);
	}, [gone]);

	return (
		<div
			class={shown ? "preview-slot" : "preview-slot away"}
			inert={!shown || shown.covered}
		>
			{kept && worktree && (
				<Page key={worktree.id} visit={kept.visit} worktree={worktree} />
			)}
		</div>
	);
}

export function Previews({ worktree }: { worktree?: Worktree }): VNode {
	const stage = useRef<HTMLDivElement>(null);

	useLayoutEffect(() => {
		const element = stage.current as HTMLElement;
		const observer = new ResizeObserver(() => {
			const scale = Math.min(1, element.clientWidth / DESKTOP_WIDTH);

			if (scale > 0) element.style.setProperty("--scale", String(scale));
		});

		observer.observe(element);
		return () => observer.disconnect();
	}, []);

	// After a new sign-in, a kept frame would load before its cookie is renewed.
	useLayoutEffect(
		() => () => {
			slots.value = slots.value.map(() => null);
		},
		[],
	);

	return (
		<div class="previews">
			{worktree && <Controls key={worktree.id} worktree={worktree} />}
			<div
				ref={stage}
				class="preview-stage"
				data-width={phone.value ? "fit" : width.value}
			>
				{slots.value.map((_, index) => (
					<Slot key={index} index={index} />
				))}
			</div>
		</div>
	);
}
