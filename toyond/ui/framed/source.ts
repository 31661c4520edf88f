// Where an element comes from, as far as its framework tells in development.

import { mapOf, originOf } from "./maps";

export interface Source {
	component?: string;
	file?: string;
	line?: number | null;
}

interface Named {
	displayName?: string;
	name?: string;
	render?: Named;
}

interface Fiber {
	_debugOwner?: Named & { type?: Named };
	_debugSource?: { fileName: string; lineNumber: number };
	_debugStack?: Error;
}

interface Marked extends Element {
	[fiber: `__reactFiber$${string}`]: Fiber | undefined;
	__vueParentComponent?: {
		type?: { name?: string; __name?: string; __file?: string };
	};
	__svelte_meta?: { loc?: { file: string; line: number } };
}

// React 19 keeps only a stack, whose second frame made the element.
async function placeInStack(stack: string): Promise<Source> {
	const [, url, line, column] =
		[...stack.matchAll(/([a-z-]+:\/\/\S+):(\d+):(\d+)/g)][1] ?? [];

	if (url === undefined) return {};

	// Webpack's modules cannot be fetched, and so neither can their maps.
	const bundled = url.match(/webpack-internal:\/+(\(.*?\)\/)?(\.\/)?([^?]*)/);
	if (bundled) return { file: bundled[3] };

	const found = await mapOf(url)
		.then((map) => originOf(map, Number(line) - 1, Number(column) - 1))
		.catch(() => null);

	// A bundle's map has whole paths, and a single module's only its name.
	const whole = found?.file.startsWith("file:") ? found.file : null;
	const { pathname } = new URL(whole ?? url);

	return {
		file: decodeURI(whole ? pathname : pathname.slice(1)),
		line: found?.line ?? null,
	};
}

function isFiberKey(key: string): key is `__reactFiber$${string}` {
	return key.startsWith("__reactFiber$");
}

async function fromReact(element: Marked): Promise<Source | undefined> {
	const key = Object.keys(element).find(isFiberKey);
	const fiber = key && element[key];
	if (!fiber) return;

	const { _debugOwner: owner, _debugSource: source, _debugStack: made } = fiber;
	const type = owner?.type?.render ?? owner?.type ?? owner;

	return {
		component: type?.displayName ?? type?.name,
		...(source
			? { file: source.fileName, line: source.lineNumber }
			: await placeInStack(made?.stack ?? "")),
	};
}

function fromVue({ __vueParentComponent: owner }: Marked): Source | undefined {
	const type = owner?.type;

	return type && { component: type.name ?? type.__name, file: type.__file };
}

function fromSvelte({ __svelte_meta: meta }: Marked): Source | undefined {
	return meta?.loc && { file: meta.loc.file, line: meta.loc.line };
}

function fromAstro(element: Marked): Source | undefined {
	const file = element.getAttribute("data-astro-source-file");
	const place = element.getAttribute("data-astro-source-loc") ?? "";

	return file ? { file, line: Number.parseInt(place, 10) } : undefined;
}

export async function sourceOf(element: Element): Promise<Source> {
	for (let e: Element | null = element; e !== null; e = e.parentElement)
		for (const from of [fromReact, fromVue, fromSvelte, fromAstro]) {
			const found = await from(e as Marked);
			if (found) return found;
		}
	return {};
}
