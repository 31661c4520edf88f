// An agent's question, and its choices.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import type { BodyProps } from "./kinds";

interface Detail {
	question?: string;
	several?: boolean;
	meanings?: Record<string, string>;
}

export function Question({ card, answer }: BodyProps): VNode {
	const { question = card.text, several, meanings = {} }: Detail = card.detail;
	const choices = card.options.filter((o) => o !== "reply" && o !== "skip");
	const [picked, setPicked] = useState<string[]>([]);

	function toggle(choice: string): void {
		setPicked(choices.filter((c) => picked.includes(c) !== (c === choice)));
	}

	const words = (choice: string): VNode => (
		<span class="grow">
			<Exposed text={choice} />
			{Object.hasOwn(meanings, choice) && (
				<span class="hint">
					<Exposed text={meanings[choice] ?? ""} />
				</span>
			)}
		</span>
	);

	return (
		<div class="stack question">
			<p class="verbatim">
				<Exposed text={question} />
			</p>
			{choices.map((choice) =>
				several ? (
					<label key={choice} class="item">
						<input
							type="checkbox"
							checked={picked.includes(choice)}
							onChange={() => toggle(choice)}
						/>
						{words(choice)}
					</label>
				) : (
					<button
						key={choice}
						type="button"
						class="item"
						onClick={() => answer(choice)}
					>
						{words(choice)}
					</button>
				),
			)}
			{picked.length > 0 && (
				<Button
					look="primary"
					onClick={() =>
						picked.length === 1
							? answer(picked.join())
							: answer("reply", picked.join(", "))
					}
				>
					Choose {picked.length === 1 ? "this" : `these ${picked.length}`}
				</Button>
			)}
		</div>
	);
}
