// Opening the dialogs that load on demand.

import type { VNode } from "preact";
import { showDialog } from "../kit/Dialog";
import { report } from "../kit/Toasts";
import { Palette } from "./Palette";

function onDemand(load: () => Promise<() => VNode>): () => void {
	return () => load().then((Loaded) => showDialog(<Loaded />), report);
}

// Keys typed right after its shortcut must not be lost, so it is not deferred.
export function showPalette(): void {
	showDialog(<Palette />);
}

export const showSearch = onDemand(
	async () => (await import("./Search")).Search,
);

export const showShortcuts = onDemand(
	async () => (await import("./Shortcuts")).Shortcuts,
);

export const showMachine = onDemand(
	async () => (await import("../machine/Machine")).Machine,
);

export function showSettings(path: string): void {
	import("../start/ProjectSettings").then(
		({ ProjectSettings }) => showDialog(<ProjectSettings path={path} />),
		report,
	);
}
