// Reading the diffs from the keyboard.

import type { Commands } from "../core/commands";
import { go, linkTo } from "../core/route";
import { type ChangedFile, isViewed } from "./listing";
import { jump, type Reader, toggleFolded, toggleViewed } from "./reader";

// The first changed line in sight, which the arrows then move from.
function focusLine(): void {
	const heading = document.querySelector(".diff-heading")?.clientHeight ?? 0;
	const top =
		document.querySelector(".diffs")?.getBoundingClientRect().top ?? 0;

	[...document.querySelectorAll<HTMLElement>(".diff-number:not(.same)")]
		.find((line) => line.getBoundingClientRect().top >= top + heading)
		?.focus();
}

export function readingKeys(reader: Reader, files: ChangedFile[]): Commands {
	const at = (): number =>
		Math.max(
			0,
			files.findIndex(({ path }) => path === reader.current.peek()),
		);
	const on = (step: number, act: (file: ChangedFile) => void) => (): void => {
		const file = files[at() + step];

		if (file) act(file);
	};
	const show = ({ path }: ChangedFile): void => jump(reader, path);

	function view(file: ChangedFile): void {
		toggleViewed(reader, file);
		if (isViewed(reader.id, file)) on(1, show)();
	}

	function edit({ path }: ChangedFile): void {
		go(linkTo(reader.id, "files", { path }));
	}

	const table: [string, string, () => void][] = [
		["Next file", "j", on(1, show)],
		["Previous file", "k", on(-1, show)],
		["Mark the file as viewed", "v", on(0, view)],
		[
			"Fold or unfold the file",
			"x",
			on(0, (file) => toggleFolded(reader, file)),
		],
		["Pick a line to comment on", "c", focusLine],
		["Open the file in the editor", "e", on(0, edit)],
	];

	return table.map(([title, keys, run]) => ({
		group: "Changes",
		title,
		keys,
		run,
	}));
}
