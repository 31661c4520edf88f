// A block of code.

import "./code.css";

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Exposed } from "../kit/Exposed";
import { highlighterFor, plain, type Token } from "./highlight";

export function Tokens(props: { tokens: Token[]; exposed?: boolean }): VNode {
	return (
		<>
			{props.tokens.map(({ text, colour, changed }) => {
				const shown = props.exposed ? <Exposed text={text} /> : text;
				const style = colour ? { color: `var(--${colour})` } : undefined;

				if (changed) return <mark style={style}>{shown}</mark>;
				return style ? <span style={style}>{shown}</span> : shown;
			})}
		</>
	);
}

// `exposed` shows invisible characters.  It has no frame of its own.
export function Code(props: {
	text: string;
	language?: string;
	path?: string;
	exposed?: boolean;
}): VNode {
	const { text, exposed } = props;
	const highlight = highlighterFor(props.language ?? props.path);
	const content = useMemo(() => {
		const tokens =
			highlight === plain
				? [{ text }]
				: highlight(text).flatMap((line, i) =>
						i === 0 ? line : [{ text: "\n" }, ...line],
					);

		return <Tokens tokens={tokens} exposed={exposed} />;
	}, [text, highlight, exposed]);

	return (
		<pre class="code">
			<code>{content}</code>
		</pre>
	);
}
