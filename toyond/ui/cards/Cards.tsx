// The cards that wait, one at a time.

import "./cards.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Card } from "../core/types";
import { Button } from "../kit/Button";
import { lazy } from "../kit/lazy";

const CardForm = lazy(
	"the card",
	async () => (await import("./CardForm")).CardForm,
);

export function Cards({ cards }: { cards: Card[] }): VNode | null {
	const [chosen, setChosen] = useState<string>();
	const at = Math.max(
		0,
		cards.findIndex(({ id }) => id === chosen),
	);
	const card = cards[at];

	if (card === undefined) return null;
	return (
		<CardForm key={card.id} card={card}>
			{cards.length > 1 && (
				<Button
					look="quiet"
					label="The next card"
					onClick={() => setChosen(cards[(at + 1) % cards.length]?.id)}
				>
					{at + 1} of {cards.length}
				</Button>
			)}
		</CardForm>
	);
}
