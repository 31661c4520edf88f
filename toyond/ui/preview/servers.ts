// A worktree's dev servers, kept running while the user looks.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { type Answer, useQuery } from "../core/query";
import { REMOTE, renewCookie } from "../core/session";
import { epoch, version } from "../core/store";
import type { Worktree } from "../core/types";

// Servers stop two hours after the last look.
const LOOK_AGAIN_MS = 30 * 60_000;

export interface Server {
	name: string;
	command: string;
	sandbox: boolean;
	url: string;
	remoteUrl: string | null;
	listening: number | null;
	error: string | null;
	state: "stopped" | "starting" | "running" | "failed" | "stopping";
}

export interface Servers extends Answer<Server[]> {
	// The daemon has heard that the user looks, so a frame can load.
	opened: boolean;
}

const watched = signal(!document.hidden);

document.addEventListener("visibilitychange", () => {
	watched.value = !document.hidden;
});

// The cookie is asked for each time, since it expires.
async function look(id: string): Promise<void> {
	await renewCookie();
	await api.post(`/worktrees/${id}/open`);
}

export function useServers(worktree: Worktree): Servers {
	const { id, preview, state } = worktree;
	const [outcome, setOutcome] = useState<{ error?: string }>();
	const preparing = state === "preparing";
	const answer = useQuery<Server[]>(
		`/worktrees/${id}/servers`,
		{},
		`${version("servers", id)} ${preview} ${outcome === undefined}`,
	);

	function open(): void {
		look(id).then(
			() => setOutcome({}),
			(error) => setOutcome({ error: explain(error) }),
		);
	}

	useEffect(() => {
		if (!watched.value || preparing || preview === null) return;

		const timer = setInterval(open, LOOK_AGAIN_MS);
		open();
		return () => clearInterval(timer);
	}, [watched.value, preparing, preview, epoch.value]);

	return {
		data: answer.data,
		error: outcome?.error ?? answer.error,
		opened: outcome !== undefined && outcome.error === undefined,
		retry() {
			if (outcome?.error) open();
			answer.retry();
		},
	};
}

export function mainServer(
	worktree: Worktree,
	servers: Server[] = [],
): Server | undefined {
	return servers.find(({ url }) => url === worktree.preview) ?? servers[0];
}

// Null if it cannot be framed from here.
export function addressOf(worktree: Worktree, server: Server): string | null {
	if (!server.sandbox) return null;
	if (!REMOTE) return server.url;
	return server.url === worktree.preview
		? worktree.remotePreview
		: server.remoteUrl;
}

export function serverPath(worktree: Worktree, { name }: Server): string {
	return `/worktrees/${worktree.id}/servers/${encodeURIComponent(name)}`;
}
