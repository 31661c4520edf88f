// Reading source maps.

const DIGITS =
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

interface SourceMap {
	sources: string[];
	mappings: string;
	sections?: { offset: { line: number }; map: SourceMap }[];
}

export interface Place {
	file: string;
	line: number;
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

// A server component's module is not served, but Next gives its map.
export async function mapOf(url: string): Promise<SourceMap> {
	const filename = url.match(/^\w+:\/\/React\/\w+\/([^?]*)/)?.[1];
	if (filename !== undefined) {
		const query = new URLSearchParams({ filename });

		return (await fetch(`/__nextjs_source-map?${query}`)).json();
	}

	const code = await (await fetch(url)).text();
	const named = code.match(/sourceMappingURL=(\S+)\s*$/)?.[1] ?? "";
	const inline = named.match(/^data:[^,]*base64,(.*)/)?.[1];

	if (inline !== undefined) return JSON.parse(atob(inline));
	return (await fetch(new URL(named, url))).json();
}

// The row and the column count from 0, and the line that is found from 1.
export function originOf(
	map: SourceMap,
	row: number,
	column: number,
): Place | null {
	const part = map.sections?.filter(({ offset }) => offset.line <= row).at(-1);
	if (part) return originOf(part.map, row - part.offset.line, column);

	let [source, line] = [0, 1];
	let found = null;

	for (const [i, segments] of map.mappings.split(";", row + 1).entries()) {
		let at = 0;

		for (const segment of segments.split(",")) {
			const [columns = Number.NaN, sources = 0, lines = 0] =
				decodeSegment(segment);

			at += columns;
			source += sources;
			line += lines;
			if (i === row && at <= column)
				found = { file: map.sources[source] ?? "", line };
		}
	}
	return found;
}
