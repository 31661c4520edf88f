// The text editor.  In a shadow root CodeMirror adopts its style sheets, which
// the page's policy allows, where otherwise it would write a <style>.

import { type ChangeSpec, StateEffect, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { languageName } from "../code/highlight";
import { loadLanguage } from "../code/languages";
import { phone } from "../core/screen";
import { extensionsFor } from "./codemirror";

// Only the part that differs, so that the cursor and the scroll stay.
function difference(before: string, after: string): ChangeSpec {
	const shorter = Math.min(before.length, after.length);
	let from = 0;
	let tail = 0;

	while (from < shorter && before[from] === after[from]) from++;
	while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail))
		tail++;
	return {
		from,
		to: before.length - tail,
		insert: after.slice(from, after.length - tail),
	};
}

function goTo(view: EditorView, line: number): void {
	const { doc } = view.state;
	const anchor = doc.line(Math.min(line, doc.lines)).from;

	view.dispatch({
		selection: { anchor },
		effects: EditorView.scrollIntoView(anchor, { y: "center" }),
	});
}

// Key it by the path.  It goes to the line, if any, whenever `place` is new.
export function Editor(props: {
	path: string;
	text: string;
	place: URLSearchParams;
	onChange(text: string): void;
}): VNode {
	const { path, text, place } = props;
	const host = useRef<HTMLDivElement>(null);
	const view = useRef<EditorView | undefined>(undefined);
	const latest = useRef(props);

	latest.current = props;
	useLayoutEffect(() => {
		const root = (host.current as HTMLElement).attachShadow({ mode: "open" });
		const listener = EditorView.updateListener.of(
			({ docChanged, state, transactions }) => {
				if (docChanged && !transactions[0]?.annotation(Transaction.remote))
					latest.current.onChange(state.doc.toString());
			},
		);
		const editor = new EditorView({
			doc: text,
			parent: root,
			root,
			extensions: [extensionsFor(text, path), listener],
		});

		view.current = editor;
		// Without its colours the file can still be edited.
		loadLanguage(languageName(path)).then(
			(language) =>
				language &&
				editor.dispatch({ effects: StateEffect.appendConfig.of(language) }),
			() => {},
		);
		return () => editor.destroy();
	}, []);

	useLayoutEffect(() => {
		const now = view.current?.state.doc.toString() ?? text;

		if (now !== text)
			view.current?.dispatch({
				changes: difference(now, text),
				annotations: [
					Transaction.remote.of(true),
					Transaction.addToHistory.of(false),
				],
			});
	}, [text]);

	useLayoutEffect(() => {
		const line = Number.parseInt(place.get("line") ?? "", 10);

		if (view.current && line > 0) goTo(view.current, line);
		if (!phone.peek() && !document.activeElement?.closest(".tree-side"))
			view.current?.focus();
	}, [place]);

	return <div ref={host} class="editor" />;
}
