// A plan and its pieces.  They become other agents' instructions, so they are
// shown letter for letter: Markdown can hide text.

import type { VNode } from "preact";
import { worktrees } from "../core/store";
import type { Card, Mode } from "../core/types";
import { Exposed } from "../kit/Exposed";
import type { BodyProps } from "./kinds";

interface Piece {
	title: string;
	text: string;
	to: "here" | "new" | "worktree";
	project: string;
	worktree: string | null;
	mode: Mode;
	progress: "proposed" | "begun" | "delivered";
}

function destination({ to, worktree }: Piece): string {
	const branch = worktrees.value.get(worktree ?? "")?.branch;

	if (to === "here") return "this worktree";
	return to === "new" ? "a new worktree" : `the worktree ${branch ?? worktree}`;
}

function Part({ piece, card }: { piece: Piece; card: Card }): VNode {
	const { title, text, project, mode, progress } = piece;

	return (
		<li class="piece">
			<p class="muted small">
				{progress === "delivered" ? "Has already gone" : "Goes"} to{" "}
				<bdi>{destination(piece)}</bdi>, in <b>{mode}</b> mode
				{project !== card.project && (
					<b class="amber">
						, in another project: <Exposed text={project} />
					</b>
				)}
			</p>
			<h3>
				<Exposed text={title} />
			</h3>
			<p class="verbatim">
				<Exposed text={text} />
			</p>
		</li>
	);
}

export function Handoff({ card }: BodyProps): VNode {
	const pieces = card.detail.pieces as Piece[];
	const others = new Set(pieces.map(({ project }) => project));
	const modes = new Set(pieces.map(({ mode }) => mode));

	others.delete(card.project);
	return (
		<div class="handoff">
			<p class="muted">
				{pieces.length === 1 ? "One piece" : `${pieces.length} pieces`}, in{" "}
				{[...modes].join(" and ")} mode.{" "}
				{others.size > 0 && (
					<b class="amber">
						Other projects: <Exposed text={[...others].join(", ")} />.
					</b>
				)}
			</p>
			<div>
				<h3>Plan</h3>
				<p class="verbatim">
					<Exposed text={String(card.detail.plan)} />
				</p>
			</div>
			<ol class="stack">
				{pieces.map((piece) => (
					<Part piece={piece} card={card} />
				))}
			</ol>
		</div>
	);
}
