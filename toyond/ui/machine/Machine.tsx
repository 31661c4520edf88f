// This machine.

import type { VNode } from "preact";

export function Machine(): VNode {
	return <div />;
}
