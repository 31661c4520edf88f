// In the header: the check, the pull request, sync, commit and land.

import "./review.css";

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../core/api";
import { useCommands } from "../core/commands";
import { useAction } from "../core/query";
import { go, linkTo } from "../core/route";
import { phone } from "../core/screen";
import type { Check, Worktree } from "../core/types";
import { QuickOpen } from "../files/QuickOpen";
import { Button } from "../kit/Button";
import { showDialog } from "../kit/Dialog";
import { type Item, Menu } from "../kit/Menu";
import { report } from "../kit/Toasts";
import { lastShown, looks, onScreen } from "./shown";

const CHECKS = {
	running: { label: "Checking", tone: "", icon: undefined },
	passed: { label: "Check passed", tone: "green", icon: "done" },
	failed: { label: "Check failed", tone: "red", icon: "failed" },
} as const;

const group = "Review";

const load = () => import("./dialogs");

function open(make: (parts: Awaited<ReturnType<typeof load>>) => VNode): void {
	load().then((parts) => showDialog(make(parts)), report);
}

export function showLand(worktree: Worktree): void {
	const shown = lastShown.get(worktree.id);

	open(({ LandDialog }) => <LandDialog worktree={worktree} shown={shown} />);
}

function showCheck(id: string): void {
	open(({ CheckDialog }) => <CheckDialog id={id} />);
}

export function CheckButton(props: {
	id: string;
	check: Check;
	terse?: boolean;
}): VNode {
	const { label, tone, icon } = CHECKS[props.check.state];

	return (
		<span class={`row check-button ${tone}`}>
			<Button
				look="quiet"
				icon={icon}
				busy={!icon}
				label={label}
				onClick={() => showCheck(props.id)}
			>
				{!props.terse && label}
			</Button>
		</span>
	);
}

// Listing the changes has the daemon measure them, and tell every tab's rail.
function useMeasure({ id, state }: Worktree): void {
	const look = looks.value;
	const first = useRef(look).current;

	useEffect(() => {
		if (look !== first && state === "idle" && !onScreen.has(id))
			api.get(`/worktrees/${id}/changes`, { limit: 0 }).catch(() => {});
	}, [look]);
}

function useFileCommands(id: string): void {
	useCommands([
		{
			group: "Files",
			title: "Open a file",
			keys: "mod+p",
			run: () => showDialog(<QuickOpen id={id} />),
		},
		{
			group: "Files",
			title: "Search in the files",
			keys: "alt+s",
			run: () => go(linkTo(id, "files", { search: true })),
		},
	]);
}

function BranchActions({ worktree }: { worktree: Worktree }): VNode {
	const { id, base, pr } = worktree;
	const syncing = useAction();
	const sync: Item = {
		label: `Sync with ${base}`,
		icon: "sync",
		run: () => syncing.run(async () => (await load()).sync(worktree)),
	};
	const commit: Item = {
		label: "Commit…",
		icon: "check",
		run: () => open(({ CommitDialog }) => <CommitDialog worktree={worktree} />),
	};
	const pull: Item | null = pr && {
		label: "Show the pull request",
		icon: "external",
		run: () => open(({ PullDialog }) => <PullDialog id={id} last={pr} />),
	};

	useCommands(
		[sync, commit, pull].map(
			(item) => item && { group, title: item.label, run: item.run },
		),
	);
	if (phone.value)
		return (
			<Menu label="Sync or commit" icon="branch" items={[sync, commit, pull]} />
		);
	return (
		<>
			{pr && (
				<Button
					look="quiet"
					icon="external"
					label={pull?.label}
					onClick={pull?.run}
				>
					#{pr.number} {pr.state}
				</Button>
			)}
			<Button
				look="quiet"
				icon="sync"
				label={sync.label}
				busy={syncing.busy}
				onClick={sync.run}
			>
				Sync
			</Button>
			<Button look="quiet" icon="check" onClick={commit.run}>
				Commit
			</Button>
		</>
	);
}

export function ReviewActions({ worktree }: { worktree: Worktree }): VNode {
	const { id, base, check, state, landing } = worktree;
	const land = (): void => showLand(worktree);

	useMeasure(worktree);
	useFileCommands(id);
	useCommands([
		{ group, title: "Land…", keys: "alt+l", run: land },
		{ group, title: "Show or run the check", run: () => showCheck(id) },
	]);
	return (
		<div class="row review-actions">
			{check && <CheckButton id={id} check={check} terse={phone.value} />}
			<BranchActions worktree={worktree} />
			<Button
				look={worktree.changes?.files ? "primary" : "plain"}
				icon={phone.value ? undefined : "land"}
				label={`Land on ${base}`}
				keys="alt+l"
				busy={landing !== null}
				disabled={state === "preparing"}
				onClick={land}
			>
				Land
			</Button>
		</div>
	);
}
