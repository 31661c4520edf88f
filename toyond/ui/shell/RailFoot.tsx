// Below the rail: the archive, a newer version, and this browser's settings.

import type { VNode } from "preact";
import { useQuery } from "../core/query";
import { route } from "../core/route";
import { theme } from "../core/screen";
import { update } from "../core/store";
import { Button } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { Notice } from "../kit/Status";
import { askToNotify, mayNotify } from "./attention";
import { showMachine, showShortcuts } from "./dialogs";

export const THEMES = [
	["system", "Follow the system", "desktop"],
	["light", "Light", "sun"],
	["dark", "Dark", "moon"],
] as const;

export function RailFoot(): VNode {
	const faults = useQuery<{ faults: string[] }>("/status").data?.faults ?? [];

	return (
		<div class="foot">
			{faults.length > 0 && (
				<Notice tone="amber">
					Some of Toyon’s records cannot be read, so a project or a worktree may
					be missing here. <code>toyonctl doctor</code> names them.
				</Notice>
			)}
			{update.value?.advice && (
				<Notice tone="blue">{update.value.advice}</Notice>
			)}
			<div class="row">
				<a
					class="item grow muted"
					href="#/archive"
					aria-current={route.value.page === "archive" ? "page" : undefined}
				>
					<Icon name="archive" />
					Archive
				</a>
				{mayNotify.value === "default" && (
					<Button
						icon="bell"
						label="Notify me when an agent waits"
						onClick={askToNotify}
					/>
				)}
				<Menu
					label="Theme"
					icon="sun"
					items={THEMES.map(([name, label, icon]) => ({
						label,
						icon,
						checked: theme.value === name,
						run: () => {
							theme.value = name;
						},
					}))}
				/>
				<span class="keyboard">
					<Button
						icon="keyboard"
						label="Keyboard shortcuts"
						keys="?"
						onClick={showShortcuts}
					/>
				</span>
				<Button icon="settings" label="This machine" onClick={showMachine} />
			</div>
		</div>
	);
}
