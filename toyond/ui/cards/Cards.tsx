// The cards that wait.

import type { VNode } from "preact";
import type { Card } from "../core/types";

export function Cards(_: { cards: Card[] }): VNode {
	return <div />;
}
