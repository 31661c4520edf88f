// Letting the user pick an element, by the pointer or the keyboard.

import { sourceOf } from "./source";
import { cut, hear, tell } from "./toyon";

const STEPS: Record<string, number> = {
	ArrowDown: 1,
	ArrowRight: 1,
	ArrowUp: -1,
	ArrowLeft: -1,
};

function selectorOf(element: Element): string {
	const { id, localName, parentElement: above } = element;

	if (id) return `#${CSS.escape(id)}`;
	if (above === null || element === document.body) return localName;

	const twins = [...above.children].filter((e) => e.localName === localName);
	const nth =
		twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";

	return `${selectorOf(above)} > ${localName}${nth}`;
}

async function describe(element: Element): Promise<object> {
	const { x, y, width, height } = element.getBoundingClientRect();
	const { component, file, line } = await sourceOf(element);

	return {
		selector: selectorOf(element),
		text: cut(element.textContent),
		html: cut(element.outerHTML),
		box: { x, y, width, height },
		component: component || null,
		file: file ?? null,
		line: line ?? null,
	};
}

function neighbour(of: Element | undefined, step: number): Element | undefined {
	const all = [...document.querySelectorAll("body *:not(svg *)")].filter(
		(element) => element.getBoundingClientRect().height > 0,
	);

	return all.at(of ? (all.indexOf(of) + step) % all.length : 0);
}

class Picker {
	#outline = document.createElement("div");
	#listening = new AbortController();
	#aim?: Element;

	constructor() {
		for (const type of [
			"pointerdown",
			"pointerup",
			"mousedown",
			"mouseup",
		] as const)
			this.#take(type);
		this.#take("pointermove", ({ target }) => this.#aimAt(target));
		this.#take("click", ({ target }) => this.#pick(target));
		this.#take("keydown", ({ key }) => this.#press(key));
		document.documentElement.append(this.#outline);
	}

	// The app must not take the pick for a click.
	#take<Type extends keyof WindowEventMap>(
		type: Type,
		act?: (event: WindowEventMap[Type]) => void,
	): void {
		const handle = (event: WindowEventMap[Type]): void => {
			event.preventDefault();
			event.stopImmediatePropagation();
			act?.(event);
		};

		addEventListener(type, handle, {
			capture: true,
			signal: this.#listening.signal,
		});
	}

	#aimAt(target: unknown): void {
		if (!(target instanceof Element)) return;

		const { x, y, width, height } = target.getBoundingClientRect();
		this.#aim = target;
		this.#outline.style.cssText = `position: fixed; z-index: 2147483647; pointer-events: none;
			left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
			outline: 2px solid #3b82f6; background: #3b82f622`;
	}

	#pick(target: unknown): void {
		if (!(target instanceof Element)) return;

		this.stop();
		describe(target).then((fields) => tell("picked", fields));
	}

	#press(key: string): void {
		const step = STEPS[key];
		const next = step ? neighbour(this.#aim, step) : undefined;

		next?.scrollIntoView({ block: "nearest", behavior: "instant" });
		this.#aimAt(next);
		if (key === "Enter") this.#pick(this.#aim);
		if (key !== "Escape") return;

		this.stop();
		tell("cancelled");
	}

	stop(): void {
		this.#listening.abort();
		this.#outline.remove();
	}
}

export function pickWhenAsked(): void {
	let picker: Picker | undefined;

	hear("pick", ({ on }: { on?: boolean }) => {
		picker?.stop();
		picker = on ? new Picker() : undefined;
		tell("picking", { on: Boolean(on) });
	});
}
