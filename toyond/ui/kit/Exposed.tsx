// Another's text, with the characters that hide or reorder text made visible.

import type { VNode } from "preact";

const HIDING =
	/((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\u2800\p{Default_Ignorable_Code_Point}])/u;

function nameOf(character: string): string {
	const code = character.codePointAt(0) ?? 0;

	return `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
}

export function Exposed({ text }: { text: string }): VNode {
	const parts = text.split(HIDING);

	return (
		<>
			{parts.map((part, i) =>
				i % 2 === 0 ? (
					part
				) : (
					<span class="exposed" title="An invisible character">
						{nameOf(part)}
					</span>
				),
			)}
		</>
	);
}
