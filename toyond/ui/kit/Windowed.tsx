// A stretch of a long list, which is in the page only while it is near the screen.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR = "1200px 0px";

// Away from the screen it keeps the height that it last had, at first the
// estimate.  It must be inside an element of the class "scroll".
export function Windowed(props: {
	estimate: number;
	pinned?: boolean; // shown wherever it is, as when it is to be scrolled to
	children: () => ComponentChildren;
}): VNode {
	const element = useRef<HTMLDivElement>(null);
	const height = useRef<number | undefined>(undefined);
	const [near, setNear] = useState(false);
	const shown = near || props.pinned;

	useLayoutEffect(() => {
		const block = element.current as HTMLElement;
		const observer = new IntersectionObserver(
			(entries) => {
				// Measuring the block itself would lay the list out with only some
				// stretches filled, and scroll it up if they are shorter than guessed.
				const { isIntersecting, boundingClientRect: box } = entries.at(
					-1,
				) as IntersectionObserverEntry;

				// A hidden pane has no heights, and typing must not be lost.
				if (box.width === 0) return;
				if (block.firstChild) height.current = box.height;
				setNear(isIntersecting || block.contains(document.activeElement));
			},
			{ root: block.closest(".scroll"), rootMargin: NEAR },
		);

		observer.observe(block);
		return () => observer.disconnect();
	}, []);

	return (
		<div
			ref={element}
			style={{ height: shown ? "" : `${height.current ?? props.estimate}px` }}
		>
			{shown && props.children()}
		</div>
	);
}
