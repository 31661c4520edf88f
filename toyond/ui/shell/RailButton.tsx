// The way to the rail: on a phone a page of its own, elsewhere a pane.

import type { VNode } from "preact";
import { remembered } from "../core/remember";
import { go } from "../core/route";
import { phone } from "../core/screen";
import { Button } from "../kit/Button";

export const railShown = remembered("rail shown", true);

export function toggleRail(): void {
	railShown.value = !railShown.value;
}

export function RailButton(): VNode {
	return phone.value ? (
		<Button icon="back" label="All worktrees" onClick={() => go("#/")} />
	) : (
		<Button
			icon="rail"
			label={railShown.value ? "Hide the projects" : "Show the projects"}
			keys="mod+b"
			onClick={toggleRail}
		/>
	);
}
