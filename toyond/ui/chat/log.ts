// A chat as far back as it has been read: opened at its end, and then followed.

import { batch, type Signal, signal } from "@preact/signals";
import { address, explain, request } from "../core/api";
import { Lines } from "../core/lines";
import { openStream, type Stream } from "../core/socket";
import type { ChatEvent } from "./events";
import { type Calls, cleanStart, Fold, Ledger, type Row } from "./fold";

const PAGE_BYTES = 32 << 10;
const PAGE_BYTES_MAX = 4 << 20;
const BLOCK_ROWS = 12;

// Rows that enter and leave the page together.
export interface Block {
	key: number;
	rows: Signal<Row[]>;
}

// Below every seq that a file can have, and each its own.
let damagedSeq = 0;

// A note stands in for a line that is damaged.
function readEvent(line: string): ChatEvent {
	try {
		const event = JSON.parse(line);

		if (typeof event.type === "string" && event.seq > 0) return event;
	} catch {}
	return {
		seq: --damagedSeq,
		time: "",
		type: "note",
		text: "A line of the chat’s file is damaged here, and cannot be shown.",
	};
}

// Returns the block, if it had to make one.
function append(last: Block | undefined, row: Row): Block | undefined {
	if (!last || last.rows.peek().length >= BLOCK_ROWS)
		return { key: row.event.seq, rows: signal([row]) };
	last.rows.value = [...last.rows.peek(), row];
	return undefined;
}

export class Log extends Ledger {
	blocks = signal<Block[]>([]);
	ready = signal(false);
	more = signal(false); // there are older events
	error = signal<string | undefined>(undefined);

	#path: string;
	#start?: number; // of the bytes that have been fetched
	#end = 0;
	#held: ChatEvent[] = []; // fetched, and waiting for what came before them
	#oldest = Number.POSITIVE_INFINITY; // the first seq that was folded
	#early: Calls = new Map(); // those of the oldest turn
	#loading?: Promise<void>;
	#stream?: Stream;
	#closed = false;

	#live = new Fold(this, (row) => {
		const made = append(this.blocks.peek().at(-1), row);

		if (made) this.blocks.value = [...this.blocks.peek(), made];
	});

	constructor(id: string) {
		super();
		this.#path = `/worktrees/${id}/chat`;
	}

	// The events before those that are folded, from a place where they can be read.
	async #fetch(tail: number): Promise<ChatEvent[]> {
		const before = this.#start;
		const reply = await request("GET", address(this.#path, { tail, before }));
		const bytes = new Uint8Array(await reply.arrayBuffer());
		const [head = "", ...fresh] = new Lines(0, String).take(bytes);
		const { offset } = JSON.parse(head) as { offset: number };
		const events = fresh.map(readEvent).concat(this.#held);
		const clean = offset === 0 ? 0 : cleanStart(events);

		if (before === undefined)
			this.#end = offset + bytes.length - bytes.indexOf(10) - 1;
		this.#start = offset;
		this.#held = clean < 0 ? events : events.slice(0, clean);
		if (clean >= 0) return events.slice(clean);
		return this.#fetch(Math.min(tail * 4, PAGE_BYTES_MAX));
	}

	// The last turn of an older page goes on in the pages after it.
	#fold(events: ChatEvent[], fold: Fold): void {
		const last = events.findLast(({ type }) => type === "turn_start");
		const early = last ? fold.calls : this.#early;

		fold.calls = early;
		for (const event of events) {
			fold.take(event);
			if (event === last) fold.calls = this.#early;
		}
		this.#early = early;
		this.#oldest = events.find(({ seq }) => seq > 0)?.seq ?? this.#oldest;
		this.more.value = this.#start !== 0;
	}

	#prepend(events: ChatEvent[]): void {
		const older: Block[] = [];

		this.#fold(
			events,
			new Fold(this, (row) => {
				const made = append(older.at(-1), row);

				if (made) older.push(made);
			}),
		);
		this.blocks.value = older.concat(this.blocks.peek());
	}

	// Loads one more page, unless one is on its way.
	older(bytes = PAGE_BYTES): Promise<void> {
		this.#loading ??= this.#fetch(bytes)
			.then((events) =>
				batch(() => {
					if (this.ready.peek()) this.#prepend(events);
					else this.#fold(events, this.#live);
					this.ready.value = true;
				}),
			)
			.catch((error) => {
				this.error.value = explain(error);
			})
			.finally(() => {
				this.#loading = undefined;
			});
		return this.#loading;
	}

	// Loads ever larger pages, for as long as something is lacking.
	async seek(lacking: () => boolean): Promise<void> {
		let bytes = PAGE_BYTES;

		while (
			!this.#closed &&
			!this.error.peek() &&
			this.more.peek() &&
			lacking()
		) {
			await this.older(bytes);
			bytes = Math.min(bytes * 2, PAGE_BYTES_MAX);
		}
	}

	// Until the event with that seq has its row.
	reach(seq: number): Promise<void> {
		return this.seek(() => seq < this.#oldest);
	}

	// Half a line is dropped with its connection, and asked for again.
	#follow(): void {
		let lines = new Lines<ChatEvent>();

		this.#stream = openStream(this.#path, {
			opening: () => {
				lines = new Lines(this.#end, readEvent);
				return { offset: this.#end };
			},
			data: (bytes) =>
				batch(() => {
					for (const event of lines.take(bytes)) this.#live.take(event);
					this.#end = lines.offset;
				}),
			closed: (error) => {
				this.#stream = undefined;
				this.error.value = explain(error ?? "The chat has ended.");
			},
		});
	}

	// Also to try again after an error.
	async open(): Promise<void> {
		this.error.value = undefined;
		if (!this.ready.peek()) await this.older();
		if (this.#closed || !this.ready.peek()) return;
		if (!this.#stream) this.#follow();

		// A message that waits may have been sent long before the end.
		await this.seek(
			() =>
				this.waiting.peek().length < (this.boundary.peek()?.queued ?? Infinity),
		);
	}

	close(): void {
		this.#closed = true;
		this.#stream?.close();
	}
}
