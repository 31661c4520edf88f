// Keeps a chat at its end, or else keeps still what the user is reading while
// rows come and go above it.  Safari does neither by itself.

import { signal } from "@preact/signals";

// In pixels.  The end moves away from one who is scrolling towards it.
const AT_END = 4;
const NEAR_END = 32;

function fromEnd(view: HTMLElement): number {
	return view.scrollHeight - view.scrollTop - view.clientHeight;
}

export class Keeper {
	// The user has not scrolled away from the end.
	following = signal(true);

	#view?: HTMLElement;
	#anchor?: { element: Element; top: number };
	#scrolled = 0;
	#settled = { rows: 0, width: 0, height: 0 };

	// From the start of the rows, so that scrolling does not change it.
	#placeOf(element: Element): number {
		const rows = this.#view?.firstElementChild as Element;

		return (
			element.getBoundingClientRect().top - rows.getBoundingClientRect().top
		);
	}

	// The first block that reaches the screen.
	#note(view: HTMLElement): void {
		const blocks = view.querySelector(".blocks")?.children ?? [];
		const { top } = view.getBoundingClientRect();
		let [low, high] = [0, blocks.length - 1];

		while (low < high) {
			const middle = (low + high) >> 1;

			if ((blocks[middle] as Element).getBoundingClientRect().bottom > top)
				high = middle;
			else low = middle + 1;
		}
		this.#hold(blocks[low]);
	}

	#hold(element: Element | undefined): void {
		this.#anchor = element && { element, top: this.#placeOf(element) };
		this.#scrolled = this.#view?.scrollTop ?? 0;
	}

	#settle(view: HTMLElement): void {
		const { element, top = 0 } = this.#anchor ?? {};

		if (view.offsetParent === null) return;
		this.#settled = {
			rows: view.scrollHeight,
			width: view.clientWidth,
			height: view.clientHeight,
		};
		if (this.following.peek()) view.scrollTop = view.scrollHeight;
		else if (element?.isConnected && this.#placeOf(element) !== top)
			view.scrollTop += this.#placeOf(element) - top;

		if (fromEnd(view) < AT_END) this.following.value = true;
		if (element?.isConnected && !this.following.peek()) this.#hold(element);
		else this.#note(view);
	}

	#onScroll(view: HTMLElement): void {
		const moved = view.scrollTop - this.#scrolled;
		const { rows, width, height } = this.#settled;

		// Then it was the browser that scrolled, for want of room.
		const reshaped =
			view.scrollHeight < rows ||
			view.clientWidth !== width ||
			view.clientHeight !== height;

		if (moved === 0 || view.offsetParent === null) return;
		if (moved < 0 && !reshaped && fromEnd(view) >= AT_END)
			this.following.value = false;
		if (moved > 0 && fromEnd(view) < NEAR_END) this.following.value = true;

		// Rows may have come since the last frame.
		if (!this.following.peek()) this.#settle(view);
		this.#note(view);
	}

	// The view's one child has the rows.  Returns what undoes this.
	watch(view: HTMLElement): () => void {
		const observer = new ResizeObserver(() => this.#settle(view));

		this.#view = view;
		view.onscroll = () => this.#onScroll(view);

		// What the user unfolds stays where it is.
		view.onclick = ({ target }) => {
			if ((target as Element).closest("[aria-expanded]"))
				this.following.value = false;
		};
		observer.observe(view);
		observer.observe(view.firstElementChild as Element);
		return () => observer.disconnect();
	}

	toEnd(): void {
		this.following.value = true;
		if (this.#view) this.#settle(this.#view);
	}

	reveal(element: Element): void {
		const tall = element.clientHeight > (this.#view?.clientHeight ?? 0);

		this.following.value = false;
		element.scrollIntoView({ block: tall ? "start" : "center" });
		this.#hold(element);
	}
}
