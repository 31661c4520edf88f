// The files, functions and messages that the manual names are in the tree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { marked, PAGES, page, section } from "./pages.mjs";
import { PATHS, read, source } from "./source.mjs";

const INTERNALS = page("toyon-internals.7");
const SOURCE_PATH = /^(lib|regress|toyon[\w-]+)\/|\.(c|h|tsx?|mjs|mk|sh|css)$/;

// A page may leave out the start of a path.
const filesNamed = (name) =>
	PATHS.filter((path) =>
		new RegExp(`(^|/)${name.replaceAll("*", "[^/]*")}/?$`).test(path),
	);

const defines = (text, name) =>
	new RegExp(`^${name}\\(|\\b${name}(\\[\\w*\\])? =`, "m").test(text);

test("each source path", () => {
	const named = [
		...marked(PAGES.map(page).join("\n"), "Pa").filter((name) =>
			SOURCE_PATH.test(name),
		),
		...marked(section("toyon-internals.7", "DESCRIPTION"), "Pa"),
		...marked(section("toyon-internals.7", "THE WEB UI"), "Pa"),
	];

	assert.deepEqual(
		named.filter((name) => filesNamed(name).length === 0),
		[],
	);
});

test("each function, table, type and constant", () => {
	const code = source(/\.([ch]|tsx?)$/) + read("regress/lib/agents.mjs");
	const types = [...INTERNALS.matchAll(/^\.Vt (struct \w+)/gm)];

	for (const name of ["Fn", "Va", "Dv"].flatMap((m) => marked(INTERNALS, m)))
		if (!name.startsWith("RLIMIT_"))
			assert.ok(new RegExp(`\\b${name}\\b`).test(code), name);
	for (const [, type] of types) assert.ok(code.includes(`\n${type} {`), type);
});

test("each that is said to be in a file is defined there", () => {
	const placed = /^\.(?:Fn|Va) (\w+)(?: ,)?\n(?:in|of)\n\.Pa (\S+)/gm;

	for (const [, name, file] of INTERNALS.matchAll(placed))
		assert.ok(
			filesNamed(file).some((path) => defines(read(path), name)),
			`${name} in ${file}`,
		);
});
