// The edge by which a pane is resized.

import type { Signal } from "@preact/signals";
import type { VNode } from "preact";

const STEP = 16;

// The size is that of the pane on the given side, in pixels.
export function Splitter(props: {
	label: string;
	size: Signal<number>;
	side: "left" | "right";
	min: number;
	max: number;
}): VNode {
	const { size, min, max } = props;
	const sign = props.side === "left" ? 1 : -1;

	function resize(to: number): void {
		size.value = Math.round(Math.max(min, Math.min(max, to)));
	}

	function onPointerDown(down: PointerEvent): void {
		const edge = down.currentTarget as HTMLElement;
		const pane =
			sign > 0 ? edge.previousElementSibling : edge.nextElementSibling;
		const from = pane?.clientWidth ?? size.value;

		down.preventDefault();
		edge.setPointerCapture(down.pointerId);
		edge.onpointermove = (move) =>
			resize(from + sign * (move.clientX - down.clientX));
		edge.onlostpointercapture = () => {
			edge.onpointermove = null;
		};
	}

	function onKeyDown({ key }: KeyboardEvent): void {
		const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];

		if (step !== undefined) resize(size.value + sign * step);
	}

	return (
		<hr
			class="splitter"
			tabIndex={0}
			aria-label={props.label}
			aria-orientation="vertical"
			aria-valuenow={size.value}
			aria-valuemin={min}
			aria-valuemax={max}
			onPointerDown={onPointerDown}
			onKeyDown={onKeyDown}
		/>
	);
}
