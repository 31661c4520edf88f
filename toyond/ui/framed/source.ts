// Where an element comes from, as far as its framework tells in development.

const DIGITS =
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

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

function decodeSegment(text: string): number[] {
	const numbers = [];
	let [value, shift] = [0, 0];

	for (const letter of text) {
		const digit = DIGITS.indexOf(letter);

		value += (digit & 31) << shift;
		shift += 5;
		if (digit & 32) continue;
		numbers.push(value & 1 ? -(value >> 1) : value >> 1);
		[value, shift] = [0, 0];
	}
	return numbers;
}

// The source's line for a place in a module that has its map inline.
async function mappedLine(
	url: string,
	line: number,
	column: number,
): Promise<number | null> {
	const code = await (await fetch(url)).text();
	const map = code.match(/sourceMappingURL=data:[^,]*base64,(\S+)\s*$/)?.[1];
	if (map === undefined) return null;

	const rows: string[] = JSON.parse(atob(map)).mappings.split(";");
	let sourceLine = 1;
	let found = null;

	for (const [row, segments] of rows.slice(0, line).entries()) {
		let at = 1;

		for (const segment of segments.split(",")) {
			const [columns = Number.NaN, , lines = 0] = decodeSegment(segment);

			at += columns;
			sourceLine += lines;
			if (row === line - 1 && at <= column) found = sourceLine;
		}
	}
	return found;
}

// React 19 keeps only a stack, whose second frame made the element.
async function placeInStack(stack: string): Promise<Source> {
	const [, url, line, column] =
		[...stack.matchAll(/([a-z-]+:\/\/\S+):(\d+):(\d+)/g)][1] ?? [];

	if (url === undefined) return {};

	// Webpack's modules cannot be fetched, and so neither can their maps.
	const bundled = url.match(/webpack-internal:\/+(\(.*?\)\/)?(\.\/)?([^?]*)/);
	if (bundled) return { file: bundled[3] };

	return {
		file: decodeURI(new URL(url).pathname.slice(1)),
		line: await mappedLine(url, Number(line), Number(column)).catch(() => null),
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
