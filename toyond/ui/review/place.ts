// Holding the reader's place while diffs above it load, grow and go.  A browser's
// own scroll anchoring is missing in Safari, and does not know what is being read.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Reader } from "./reader";

const HEADING_HEIGHT = 36;

class Place {
	// The first that is still in the page counts.
	#anchors: [Element, top: number][] = [];
	#scrollTop = 0;
	#sent = false; // to a file, and the user has not scrolled since

	constructor(
		readonly content: HTMLElement,
		readonly scroll = content.parentElement as HTMLElement,
	) {}

	#topOf(element: Element): number {
		return (
			element.getBoundingClientRect().top -
			this.content.getBoundingClientRect().top
		);
	}

	#firstInSight(selector: string): HTMLElement | undefined {
		const { top, bottom } = this.scroll.getBoundingClientRect();

		return [...this.content.querySelectorAll<HTMLElement>(selector)].find(
			(element) => {
				const box = element.getBoundingClientRect();

				return box.bottom > top + HEADING_HEIGHT / 2 && box.top < bottom;
			},
		);
	}

	#hold(elements: (Element | null | undefined)[]): void {
		this.#scrollTop = this.scroll.scrollTop;
		this.#anchors = elements
			.filter((one) => !!one)
			.map((one) => [one, this.#topOf(one)]);
	}

	// Holds what is in sight now.  Gives the path of the file at the top.
	#choose(): string | undefined {
		const file = this.#firstInSight(".diff-file");
		const read = [this.#firstInSight(".diff-row"), file, file?.parentElement];

		this.#hold([
			this.#firstInSight("textarea:focus"),
			...(this.scroll.scrollTop > 0 ? read : []),
		]);
		return file?.dataset.path;
	}

	show(path: string): boolean {
		const file = [
			...this.content.querySelectorAll<HTMLElement>(".diff-file"),
		].find(({ dataset }) => dataset.path === path);

		if (file === undefined) return false;
		this.scroll.scrollTop = this.#topOf(file);
		this.#hold([file]);
		this.#sent = true;
		return true;
	}

	#restore(): void {
		const { scrollTop, scrollHeight, clientHeight } = this.scroll;
		const [anchor, top = 0] =
			this.#anchors.find(([one]) => one.isConnected) ?? [];
		const moved = anchor ? this.#topOf(anchor) - top : 0;
		// At the end, the browser has already followed what shrank.
		const clamped = moved < 0 && scrollTop + clientHeight + 1 >= scrollHeight;

		if (Math.abs(moved) < 1) return;
		this.scroll.scrollTop = (clamped ? this.#scrollTop : scrollTop) + moved;
		this.#hold([anchor]);
	}

	// After any change.  Gives the path of the file at the top, if that is news.
	settle(): string | undefined {
		this.#sent &&=
			this.scroll.scrollTop === this.#scrollTop &&
			!this.#firstInSight("textarea:focus");
		this.#restore();
		return this.#sent ? undefined : this.#choose();
	}
}

// For the one child of the scrolling element.  It goes to the reader's target
// once that is in the page, and keeps the reader's current file.
export function usePlace(reader: Reader): RefObject<HTMLDivElement | null> {
	const content = useRef<HTMLDivElement>(null);
	const place = useRef<Place | undefined>(undefined);
	const met = useRef<object | undefined>(undefined);
	const target = reader.target.value;

	useLayoutEffect(() => {
		const own = new Place(content.current as HTMLElement);
		const observer = new ResizeObserver(follow);

		function follow(): void {
			reader.current.value = own.settle() ?? reader.current.peek();
		}

		place.current = own;
		own.scroll.onscroll = follow;
		own.scroll.addEventListener("focusin", follow);
		observer.observe(own.content);
		return () => observer.disconnect();
	}, []);

	useLayoutEffect(() => {
		if (target && target !== met.current && place.current?.show(target.path))
			met.current = target;
	});
	return content;
}
