// What a project would run and open, as the daemon words it.

import type { VNode } from "preact";
import { Exposed } from "../kit/Exposed";
import type { BodyProps } from "./kinds";

// Under a heading, each line starts with "+ " if it is new and else two spaces.
function Paragraph({ text }: { text: string }): VNode {
	const [heading = "", ...lines] = text.split("\n");

	if (lines.length === 0 || !lines.every((line) => /^[+ ] /.test(line)))
		return (
			<p class="muted">
				<Exposed text={text.replaceAll("\n", " ")} />
			</p>
		);
	return (
		<div>
			<h3 class="small">{heading.replace(/:$/, "")}</h3>
			<ul class="request mono">
				{lines.map((line) => (
					<li class={line.startsWith("[NO SANDBOX", 2) ? "red" : ""}>
						{line[0] === "+" && <b class="green">+ </b>}
						<Exposed text={line.slice(2)} />
					</li>
				))}
			</ul>
		</div>
	);
}

export function Settings({ card }: BodyProps): VNode {
	return (
		<div class="stack">
			{card.text.split("\n\n").map((text) => (
				<Paragraph text={text} />
			))}
		</div>
	);
}
