// From a transcript's events to the rows that a person reads.  No event costs
// more for what came before it.

import { type Signal, signal } from "@preact/signals";
import type * as E from "./events";

const RUN_MAX = 50;
const QUIET = ["read", "search"];

// Other events, such as a message that is queued, fall between its pieces.
const END_SPEECH = [
	...["turn_start", "turn_end", "steered", "card", "answer"],
	...["todo", "mode", "note", "error"],
];

// It is kept here, since a row leaves the page when it is far from the screen.
export interface Folded {
	open: Signal<boolean>;
}

export interface Use extends Folded {
	call: Signal<E.Call>;
	since: number; // the seq of the event that it was made for
}

export interface Speech extends Folded {
	event: E.Piece;
	pieces: string[];
	count: Signal<number>;
}

export interface Run extends Folded {
	event: E.Tool;
	uses: Signal<Use[]>;
}

export interface Plain<Event> extends Folded {
	event: Event;
}

export type Row =
	| Speech
	| Run
	| Plain<
			| E.Start
			| E.End
			| E.Todo
			| E.Asked
			| E.Checked
			| E.Refused
			| E.Context
			| E.Remark
	  >;

export interface Place {
	row: Row;
	use?: Use;
}

// A turn's calls, by id.
export type Calls = Map<string, Required<Place>>;

// A value that may come later, or from a page that has yet to be loaded.
class Slots<Key, Value> {
	#all = new Map<Key, Signal<Value | undefined>>();

	at(key: Key): Signal<Value | undefined> {
		const slot = this.#all.get(key) ?? signal(undefined);

		this.#all.set(key, slot);
		return slot;
	}
}

// What all of a chat's pages know together, in whichever order they are folded.
export class Ledger {
	messages = new Slots<number, E.Message | E.Context>();
	answers = new Slots<string, E.Answered>();
	waiting = signal<E.Message[]>([]);
	started = new Set<number>();
	usage = signal<E.Usage | undefined>(undefined);
	boundary = signal<E.Start | E.End | undefined>(undefined); // the latest
	todo?: Plain<E.Todo>;

	// The seqs of the newest and the oldest turn_start that have been read.
	turnStart = signal(0);
	firstTurnStart = Number.POSITIVE_INFINITY;

	// Where each event is shown, by its seq.
	places = new Map<number, Place>();
}

function keepLatest<Event extends E.ChatEvent>(
	latest: Signal<Event | undefined>,
	event: Event,
): void {
	if (event.seq > (latest.peek()?.seq ?? 0)) latest.value = event;
}

// The first place at which no text can be under way, or -1.  What is before it
// cannot be read until the page before has come: it may be inside a code block.
export function cleanStart(events: E.ChatEvent[]): number {
	let voice: string | undefined;

	return events.findIndex((event, i) => {
		const next = events[i + 1];

		if (event.type === "tool")
			return (
				event.status === "pending" ||
				(next?.type === "tool" && next.id !== event.id)
			);
		if (event.type !== "agent" && event.type !== "thought")
			return END_SPEECH.includes(event.type);
		voice ??= event.type;
		return voice !== event.type;
	});
}

// One stretch of events, oldest first.  `show` is given each new row.
export class Fold {
	#speech?: Speech;
	#run?: Run;
	#earlier = new Map<Use, [newer: E.Call, older: E.Call]>();

	// The calls of the turn under way: replace it to go on with another fold's.
	calls: Calls = new Map();

	constructor(
		readonly ledger: Ledger,
		readonly show: (row: Row) => void,
	) {}

	#add<Made extends Row>(row: Made): Made {
		this.#run = undefined;
		this.ledger.places.set(row.event.seq, { row });
		this.show(row);
		return row;
	}

	#speak(event: E.Piece): void {
		if (this.#speech?.event.type !== event.type) {
			if (event.text.trim() === "") return;
			this.#speech = this.#add({
				event,
				open: signal(false),
				pieces: [],
				count: signal(0),
			});
		}
		this.#speech.count.value = this.#speech.pieces.push(event.text);
		this.ledger.places.set(event.seq, { row: this.#speech });
	}

	#begin(event: E.Tool): Required<Place> {
		const use = { call: signal(event), open: signal(false), since: event.seq };
		const quiet = QUIET.includes(event.kind);
		const row =
			quiet && this.#run && this.#run.uses.peek().length < RUN_MAX
				? this.#run
				: this.#add<Run>({ event, open: signal(false), uses: signal([]) });

		row.uses.value = [...row.uses.peek(), use];
		this.#run = quiet ? row : undefined;
		this.#speech = undefined;
		return { row, use };
	}

	// A call whose row a newer stretch made only gains what it lacks.
	#use(event: E.Tool): void {
		const place = this.calls.get(event.id) ?? this.#begin(event);
		const { call, since } = place.use;

		this.calls.set(event.id, place);
		this.ledger.places.set(event.seq, place);
		if (event.seq >= since) {
			call.value = { ...call.peek(), ...event };
			return;
		}

		const [newer, older] = this.#earlier.get(place.use) ?? [call.peek()];
		if (!older) this.#speech = undefined;
		this.#earlier.set(place.use, [newer, { ...older, ...event }]);
		call.value = { ...older, ...event, ...newer };
	}

	#hear(event: E.Message | E.Context): void {
		const { messages, started, waiting } = this.ledger;

		messages.at(event.seq).value = event;
		if (event.type === "context") this.#add({ event, open: signal(false) });
		else if (!started.has(event.seq))
			waiting.value = [...waiting.peek(), event].sort((a, b) => a.seq - b.seq);
	}

	// A message is shown where the agent got it, not where it was sent.
	#start(event: E.Start): void {
		const { boundary, places, started, turnStart, waiting } = this.ledger;
		const row = this.#add({ event, open: signal(false) });

		if (!places.has(event.message)) places.set(event.message, { row });
		started.add(event.message);
		waiting.value = waiting.peek().filter(({ seq }) => seq !== event.message);
		keepLatest(boundary, event);
		if (event.type === "steered") return;

		this.calls = new Map();
		turnStart.value = Math.max(turnStart.peek(), event.seq);
		this.ledger.firstTurnStart = Math.min(
			this.ledger.firstTurnStart,
			event.seq,
		);
	}

	// Only the latest list is open.
	#list(event: E.Todo): void {
		const { todo } = this.ledger;
		const latest = event.seq > (todo?.event.seq ?? 0);
		const row = this.#add({ event, open: signal(latest) });

		if (latest && todo) todo.open.value = false;
		if (latest) this.ledger.todo = row;
	}

	take(event: E.ChatEvent): void {
		if (END_SPEECH.includes(event.type)) this.#speech = undefined;
		if (event.type === "turn_end") keepLatest(this.ledger.boundary, event);

		switch (event.type) {
			case "agent":
			case "thought":
				this.#speak(event);
				break;
			case "tool":
				this.#use(event);
				break;
			case "user":
			case "context":
				this.#hear(event);
				break;
			case "turn_start":
			case "steered":
				this.#start(event);
				break;
			case "todo":
				this.#list(event);
				break;
			case "usage":
				keepLatest(this.ledger.usage, event);
				break;
			case "answer":
				this.ledger.answers.at(event.card).value = event;
				break;
			case "turn_end":
			case "card":
			case "check":
			case "refusal":
			case "mode":
			case "note":
			case "error":
				this.#add({ event, open: signal(false) });
				break;
		}
	}
}
