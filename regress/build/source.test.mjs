// What keeps the source small: its budgets, and nothing in it unused.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { root } from "../lib/paths.mjs";

function* walk(folder) {
	for (const entry of fs.readdirSync(`${root}/${folder}`, {
		withFileTypes: true,
	})) {
		const path = `${folder}/${entry.name}`;

		if (entry.isDirectory() && entry.name !== "node_modules") yield* walk(path);
		else if (/\.([ch]|tsx?|css|html)$/.test(path))
			yield { path, text: fs.readFileSync(`${root}/${path}`, "utf8") };
	}
}

const product = [
	"lib",
	"toyon-policyd",
	"toyon-sandboxd",
	"toyonctl",
	"toyond",
].flatMap((folder) => [...walk(folder)]);

const filesLike = (pattern) => product.filter(({ path }) => pattern.test(path));
const codeIn = (pattern) =>
	filesLike(pattern)
		.map(({ text }) => text.replace(/^\s*\/\*[\s\S]*?\*\//gm, ""))
		.join("\n");

// The names that the pattern defines, and that the rest of the code never has.
function unused(code, definition, word = /\w+/g, elsewhere = "") {
	const names = [...code.matchAll(definition)].map((match) => match[1]);
	const used = new Set((code.replace(definition, "") + elsewhere).match(word));

	assert.ok(names.length > 0, `nothing is defined by ${definition}`);
	return [...new Set(names)].filter((name) => !used.has(name));
}

for (const [what, pattern, budget] of [
	["the parent", /^toyond\/\w+\.c$/, 500],
	["the dispatcher", /^toyon-sandboxd\/\w+\.c$/, 2000],
]) {
	test(`${what}, which cannot be confined, is under ${budget} lines`, () => {
		const text = filesLike(pattern)
			.map((file) => file.text)
			.join("");
		const lines = text.split("\n").length - 1;

		assert.ok(lines > 0 && lines < budget, `it has ${lines}`);
	});
}

test("each C file and script begins by naming its job", () => {
	const silent = filesLike(/\.([ch]|tsx?)$/).filter(
		({ text }) => !/^\/[/*]/.test(text),
	);

	assert.deepEqual(
		silent.map(({ path }) => path),
		[],
	);
});

test("each command is in the file of its name", () => {
	const misplaced = product.flatMap(({ path, text }) =>
		[...text.matchAll(/^const struct cmd cmd_(\w+) =/gm)]
			.map(([, name]) => name)
			.filter((name) => path !== `toyonctl/cmd/${name}.c`),
	);

	assert.deepEqual(misplaced, []);
});

// The compiler sees to those that are static.
test("each C function is called by the product", () => {
	const macros = codeIn(/\.h$/).match(/^#define(.*\\\n)*.*/gm);
	const names = unused(codeIn(/\.c$/), /^(\w+)\(/gm, undefined, ` ${macros}`);

	assert.deepEqual(
		names.filter((name) => !/^(main|[A-Z_]+)$/.test(name)),
		[],
	);
});

test("each macro is used", () => {
	const code = codeIn(/^(?!lib\/system\/compat).*\.[ch]$/);
	const embedding = fs.readFileSync(`${root}/toyond/ui/embed.sh`);

	assert.deepEqual(unused(code, /^#define (\w+)/gm, undefined, embedding), []);
});

test("each type of message is accepted or sent", () => {
	const types = /^\t(MSG_\w+)/gm;

	assert.deepEqual(
		unused(codeIn(/\/proto\.h$/), types, undefined, codeIn(/\.c$/)),
		[],
	);
});

test("each of the UI's exports is used", () => {
	const code = codeIn(/^(?!.*\/entities\.ts).*\.tsx?$/);

	assert.deepEqual(unused(code, /^export (?:async )?\w+ (\w+)/gm), []);
});

// Those that start with is- are put together, and xterm.js has its own.
test("each of the UI's classes is given to something", () => {
	const selectors = codeIn(/\.css$/)
		.match(/[^{};]*\{/g)
		.join("\n");
	const classes = /\.(?!is-|xterm)([a-z][\w-]*)/g;

	assert.deepEqual(
		unused(selectors, classes, /[\w-]+/g, codeIn(/\.(tsx?|html)$/)),
		[],
	);
});
