// Which words of a chat name a file of its worktree.

import { createContext } from "preact";
import { linkTo } from "../core/route";

// The worktree that the text is about.
export const Folder = createContext<{ id: string; path: string } | null>(null);

// The time that PLACE takes grows with the square of the length.
const PLACE_MAX = 500;

const PLACE = /^(?:file:\/\/)?(.+?)(?:(?::|#L)(\d+)(?:[-:C]L?\d+)*)?$/;
const PATH = /^[\p{L}\d_@+.()[\]/-]+\.[a-z]\w{0,9}$/u;

// Without a folder, "a.b" is as likely to be code as a file.
const FILE =
	/\.([cm]?[jt]sx?|json5?|md|mdx|s?css|html|vue|svelte|astro|py|rb|go|rs|java|kt|swift|php|[ch](pp)?|cs|sh|sql|toml|ya?ml|txt|lock|xml|svg)$/;

export function relative(path: string, folder?: string): string {
	return folder ? path.replaceAll(`${folder}/`, "") : path;
}

// A link to the Files view.  With `sure`, the text is known to mean a file.
export function fileLink(
	text: string,
	folder: { id: string; path: string } | null,
	sure = false,
): string | undefined {
	if (text.length > PLACE_MAX) return undefined;

	const [, whole = "", line] = PLACE.exec(text) ?? [];
	const path = relative(whole, folder?.path).replace(/^\.\//, "");

	if (!folder || /^$|^[/~#?]|^\w+:|(^|\/)\.\.(\/|$)/.test(path))
		return undefined;
	if (sure || (PATH.test(path) && (path.includes("/") || FILE.test(path))))
		return linkTo(folder.id, "files", { path, line });
	return undefined;
}
