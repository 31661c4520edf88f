// The keys that work where the user is.

import type { VNode } from "preact";
import { commands } from "../core/commands";
import { Keys } from "../kit/Button";
import { Dialog } from "../kit/Dialog";

export function Shortcuts(): VNode {
	const all = commands().filter(({ keys }) => keys);
	const groups = [...new Set(all.map(({ group }) => group))].sort();

	return (
		<Dialog title="Keyboard shortcuts" look="wide">
			<div class="shortcuts">
				{groups.map((name) => (
					<section key={name}>
						<h3 class="muted small">{name}</h3>
						<ul>
							{all
								.filter(({ group }) => group === name)
								.map(({ title, keys = "" }) => (
									<li key={title} class="row">
										<span class="grow">{title}</span>
										<Keys keys={keys} />
									</li>
								))}
						</ul>
					</section>
				))}
			</div>
		</Dialog>
	);
}
