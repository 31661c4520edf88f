// How CodeMirror looks and behaves here.

import {
	defaultKeymap,
	history,
	historyKeymap,
	indentWithTab,
} from "@codemirror/commands";
import {
	bracketMatching,
	HighlightStyle,
	indentOnInput,
	indentUnit,
	syntaxHighlighting,
} from "@codemirror/language";
import {
	highlightSelectionMatches,
	search,
	searchKeymap,
} from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
	EditorView,
	highlightActiveLine,
	highlightActiveLineGutter,
	highlightSpecialChars,
	keymap,
	lineNumbers,
} from "@codemirror/view";
import { COLOURS } from "../code/parse";

// The page's own, which these would otherwise take.
const PAGE_KEYS = ["Alt-ArrowUp", "Alt-ArrowDown", "Alt-l", "Mod-i"];

const HIDING =
	/[\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]/u;

// The page's stylesheet does not reach into the shadow root, but its tokens do.
const THEME = EditorView.theme({
	"&": { height: "100%", fontSize: "var(--editor-size)" },
	"&.cm-focused": { outline: "none" },
	".cm-scroller": {
		fontFamily: "var(--mono)",
		fontVariantLigatures: "none",
		lineHeight: "1.66",
		scrollbarWidth: "thin",
	},
	".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
	".cm-gutters": {
		border: "0",
		background: "var(--surface)",
		color: "var(--muted)",
	},
	".cm-lineNumbers .cm-gutterElement": { minWidth: "44px", padding: "0 10px" },
	".cm-activeLine, .cm-activeLineGutter": { background: "var(--hover)" },
	".cm-selectionMatch, &.cm-focused .cm-matchingBracket": {
		background: "var(--selected)",
	},
	".cm-searchMatch": { background: "var(--amber-wash)" },
	".cm-searchMatch-selected": { outline: "1px solid var(--amber)" },
	".cm-specialChar": { background: "var(--amber-wash)", color: "var(--amber)" },
	".cm-panels": {
		borderColor: "var(--line)",
		background: "var(--sunken)",
		color: "inherit",
	},
	".cm-panels button": { color: "inherit" },
	".cm-panel.cm-search": {
		padding: "4px 24px 4px 8px",
		fontSize: "var(--size-small)",
	},
	".cm-panel.cm-search label": {
		display: "inline-flex",
		alignItems: "center",
		fontSize: "inherit",
	},
	".cm-panel.cm-search [name=close]": {
		top: "4px",
		right: "8px",
		fontSize: "18px",
	},
	".cm-panels :focus-visible": { outline: "1px solid var(--accent)" },
	".cm-textfield, .cm-button": {
		border: "1px solid var(--line-strong)",
		borderRadius: "var(--radius)",
		background: "var(--raised)",
		color: "inherit",
		font: "inherit",
	},
});

const STYLE = HighlightStyle.define(
	COLOURS.map(([colour, tag]) => ({ tag, color: `var(--${colour})` })),
);

function indentOf(text: string): string {
	return /^(\t| {4}| {2})(?=\S)/m.exec(text)?.[1] ?? "  ";
}

export function extensionsFor(text: string, label: string): Extension {
	const usual = defaultKeymap.filter(
		({ key = "" }) => !PAGE_KEYS.includes(key),
	);

	return [
		// A carriage return is then a character like any other, and is kept.
		EditorState.lineSeparator.of("\n"),
		EditorView.clipboardInputFilter.of((pasted) =>
			pasted.replace(/\r\n?/g, "\n"),
		),
		EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
		indentUnit.of(indentOf(text)),
		EditorView.lineWrapping,
		lineNumbers(),
		history(),
		indentOnInput(),
		bracketMatching(),
		highlightActiveLine(),
		highlightActiveLineGutter(),
		highlightSelectionMatches(),
		highlightSpecialChars({ addSpecialChars: HIDING }),
		search({ top: true }),
		syntaxHighlighting(STYLE),
		keymap.of([...usual, ...historyKeymap, ...searchKeymap, indentWithTab]),
		THEME,
	];
}
