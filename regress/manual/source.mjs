// The tree's own files, found by what they hold, so that they are free to move.

import fs from "node:fs";
import { root } from "../lib/paths.mjs";
import { all } from "./pages.mjs";

const NOT_OURS = [".git", "node_modules", "obj"];

const under = (folder) =>
	fs
		.readdirSync(`${root}/${folder}`, { withFileTypes: true })
		.filter(({ name }) => !NOT_OURS.includes(name))
		.flatMap((entry) =>
			entry.isDirectory()
				? [`${folder}${entry.name}/`, ...under(`${folder}${entry.name}/`)]
				: `${folder}${entry.name}`,
		);

// A folder's ends in a slash.
export const PATHS = under("");

const texts = new Map();

export function read(file) {
	if (!texts.has(file))
		texts.set(file, fs.readFileSync(`${root}/${file}`, "utf8"));
	return texts.get(file);
}

// The text of the product's files whose paths match.
export const source = (pattern) =>
	PATHS.filter((file) => /^(lib|toyon)/.test(file) && !file.endsWith("/"))
		.filter((file) => pattern.test(file))
		.map(read)
		.join("\n");

// What is between the braces of each C table whose declaration matches.
export function table(files, declaration) {
	const found = all(
		source(files),
		new RegExp(`${declaration.source} =\\s*\\{([\\s\\S]*?)\\};`, "g"),
	);

	if (found.length === 0) throw new Error(`no table matches ${declaration}`);
	return found.join("\n");
}
