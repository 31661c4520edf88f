// What Toyon knows of the page in one frame, and what it can ask of it.

import { signal } from "@preact/signals";
import {
	type Message,
	type Move,
	type PageError,
	type Picked,
	within,
} from "./messages";

const TRAIL_MAX = 100;
const ERRORS_MAX = 100;

export interface CountedError extends PageError {
	count: number;
}

interface Stop {
	url: string;
	page: number; // which loading of a page it was seen in
}

export class Visit {
	// The browser's own history is shared with Toyon's page, so this is apart.
	readonly trail;
	readonly errors = signal<CountedError[]>([]);
	readonly picking = signal(false);
	readonly source; // the frame is made anew when this changes
	readonly loads = signal(0);
	readonly speaks = signal(false); // its page has Toyon's script
	frame: HTMLIFrameElement | null = null;

	#page = 0;
	#sent = true; // Toyon chose the page that is loading
	#greeted = false; // by the page that is loading
	#onPick?: (picked: Picked) => void;

	constructor(readonly home: string) {
		const url = new URL(home).href;

		this.trail = signal({ stops: [{ url, page: 0 }] as Stop[], at: 0 });
		this.source = signal({ url, serial: 0 });
	}

	get url(): string {
		const { stops, at } = this.trail.value;

		return stops[at]?.url ?? this.home;
	}

	#tell(message: object): void {
		this.frame?.contentWindow?.postMessage(message, new URL(this.home).origin);
	}

	#record(url: string, how: Move): void {
		const { stops, at } = this.trail.value;
		const stop = { url, page: this.#page };
		const near = how === "pop" ? [at, at - 1, at + 1] : [at];
		const same =
			how === "replace" ? at : near.find((i) => stops[i]?.url === url);
		const longer = [...stops.slice(0, at + 1), stop].slice(-TRAIL_MAX);

		this.trail.value =
			same === undefined
				? { stops: longer, at: longer.length - 1 }
				: { stops: stops.with(same, stop), at: same };
	}

	#count(error: PageError): void {
		const all = this.errors.value;
		const same = all.find(
			({ message, stack }) =>
				message === error.message && stack === error.stack,
		);

		if (same)
			this.errors.value = all.map((one) =>
				one === same ? { ...one, count: one.count + 1 } : one,
			);
		else if (all.length < ERRORS_MAX)
			this.errors.value = [...all, { ...error, count: 1 }];
	}

	#greet(url: string): void {
		this.#page++;
		this.#record(url, this.#sent ? "replace" : "push");
		this.#sent = false;
		this.#greeted = this.speaks.value = true;
		this.errors.value = [];
		this.picking.value = false;
	}

	hear(message: Message): void {
		if (message.type === "ready") this.#greet(message.url);
		else if (message.type === "moved") this.#record(message.url, message.how);
		else if (message.type === "error") this.#count(message.error);
		else if (this.picking.value) {
			this.stopPicking();
			if (message.type === "picked") this.#onPick?.(message.picked);
		}
	}

	// The frame has loaded a page, which may be no HTML.
	loaded(): void {
		this.speaks.value = this.#greeted;
		this.#greeted = false;
		this.loads.value++;
	}

	reload(): void {
		this.#sent = true;
		this.speaks.value = this.picking.value = false;
		this.errors.value = [];
		this.source.value = { url: this.url, serial: this.source.value.serial + 1 };
	}

	// The page knows best whether to load again.
	filesChanged(): void {
		if (!this.picking.peek()) this.#tell({ toyon: "changed" });
	}

	// Returns false for an address outside the preview.
	go(address: string): boolean {
		const url = within(this.home, address);

		if (url === undefined) return false;
		this.#record(url, "push");
		this.reload();
		return true;
	}

	canStep(by: number): boolean {
		const { stops, at } = this.trail.value;

		return stops[at + by] !== undefined;
	}

	step(by: number): void {
		const { stops, at } = this.trail.value;
		const stop = stops[at + by];

		if (stop === undefined) return;
		this.trail.value = { stops, at: at + by };
		if (this.speaks.value && stop.page === this.#page)
			this.#tell({ toyon: "revisit", url: stop.url });
		else this.reload();
	}

	pick(onPick: (picked: Picked) => void): void {
		this.#onPick = onPick;
		this.picking.value = true;
		this.#tell({ toyon: "pick", on: true });
		this.frame?.focus();
	}

	stopPicking(): void {
		if (this.picking.peek()) this.#tell({ toyon: "pick", on: false });
		this.picking.value = false;
	}
}
