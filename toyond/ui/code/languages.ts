// The languages that are highlighted.  Each one's parser is fetched when first needed.

import {
	type Language,
	StreamLanguage,
	type StreamParser,
} from "@codemirror/language";

type Load = () => Promise<Language>;

function mode<Module>(
	load: () => Promise<Module>,
	name: NoInfer<keyof Module>,
): Load {
	return async () =>
		StreamLanguage.define((await load())[name] as StreamParser<unknown>);
}

const script = () => import("@codemirror/lang-javascript");
const clike = () => import("@codemirror/legacy-modes/mode/clike");
const sheet = () => import("@codemirror/legacy-modes/mode/css");

// By every name and file ending that it goes by.
const LANGUAGES: Record<string, Load> = {
	"js jsx mjs cjs javascript": async () => (await script()).jsxLanguage,
	"ts mts cts typescript": async () => (await script()).typescriptLanguage,
	tsx: async () => (await script()).tsxLanguage,
	"html htm vue svelte astro xml svg erb": async () =>
		(await import("@codemirror/lang-html")).html().language,
	css: async () => (await import("@codemirror/lang-css")).cssLanguage,
	"md mdx markdown": async () =>
		(await import("@codemirror/lang-markdown")).markdownLanguage,
	php: async () =>
		(await import("@codemirror/lang-php")).php({ plain: true }).language,
	"scss less": mode(sheet, "sCSS"),
	"json jsonc jsonl webmanifest": mode(
		() => import("@codemirror/legacy-modes/mode/javascript"),
		"json",
	),
	"py pyi python": mode(
		() => import("@codemirror/legacy-modes/mode/python"),
		"python",
	),
	"go golang": mode(() => import("@codemirror/legacy-modes/mode/go"), "go"),
	"rs rust": mode(() => import("@codemirror/legacy-modes/mode/rust"), "rust"),
	"c h": mode(clike, "c"),
	"cc cpp cxx hh hpp c++": mode(clike, "cpp"),
	java: mode(clike, "java"),
	"kt kts kotlin": mode(clike, "kotlin"),
	"cs csharp": mode(clike, "csharp"),
	"rb ruby rake gemfile rakefile": mode(
		() => import("@codemirror/legacy-modes/mode/ruby"),
		"ruby",
	),
	"sh bash zsh shell env": mode(
		() => import("@codemirror/legacy-modes/mode/shell"),
		"shell",
	),
	"yml yaml": mode(() => import("@codemirror/legacy-modes/mode/yaml"), "yaml"),
	toml: mode(() => import("@codemirror/legacy-modes/mode/toml"), "toml"),
	sql: mode(() => import("@codemirror/legacy-modes/mode/sql"), "standardSQL"),
};

// For a language's name, or a file's ending, in lower case.
export async function loadLanguage(name: string): Promise<Language | null> {
	const found = Object.entries(LANGUAGES).find(([names]) =>
		names.split(" ").includes(name),
	);

	return found ? found[1]() : null;
}
