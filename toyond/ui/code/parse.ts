// Cutting text into coloured tokens.  This and the parsers load on demand.

import {
	highlightCode,
	type Tag,
	tagHighlighter,
	tags,
} from "@lezer/highlight";
import { type Highlighter, plain, type Token } from "./highlight";
import { loadLanguage } from "./languages";

const TEXT_MAX = 200_000;
const PARSE_MS = 250;
const MINIFIED = /^.{5000}/m;

// Named as in tokens.css.  The editor uses them too.
export const COLOURS: [colour: string, Tag[]][] = [
	["violet", [tags.keyword, tags.meta, tags.processingInstruction]],
	["accent", [tags.string, tags.regexp, tags.monospace, tags.url]],
	["muted", [tags.comment, tags.quote, tags.angleBracket]],
	[
		"amber",
		[
			tags.number,
			tags.bool,
			tags.null,
			tags.atom,
			tags.color,
			tags.escape,
			tags.typeName,
			tags.className,
			tags.attributeName,
		],
	],
	[
		"blue",
		[
			tags.function(tags.variableName),
			tags.function(tags.propertyName),
			tags.standard(tags.variableName),
			tags.definition(tags.propertyName),
			tags.tagName,
			tags.heading,
			tags.link,
		],
	],
];

const STYLE = tagHighlighter(
	COLOURS.map(([colour, tag]) => ({ tag, class: colour })),
);

// What is huge, minified or slow to parse stays plain.
export async function loadHighlighter(name: string): Promise<Highlighter> {
	const language = await loadLanguage(name);
	if (language === null) return plain;

	return (text) => {
		if (text.length > TEXT_MAX || MINIFIED.test(text)) return plain(text);

		const deadline = performance.now() + PARSE_MS;
		const parse = language.parser.startParse(text);
		const lines: Token[][] = [[]];
		let tree = parse.advance();

		for (; tree === null; tree = parse.advance())
			if (performance.now() > deadline) return plain(text);
		highlightCode(
			text,
			tree,
			STYLE,
			(piece, colours) =>
				lines.at(-1)?.push({ text: piece, colour: colours.split(" ").at(-1) }),
			() => lines.push([]),
		);
		return lines;
	};
}
