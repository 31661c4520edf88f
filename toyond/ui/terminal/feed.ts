// Joining a terminal on the page to its stream.

import type { Terminal } from "@xterm/xterm";
import { openStream, type Stream } from "../core/socket";

const NEWLINE = 10;
const ESCAPE = "\x1b";
const FULL_RESET = `${ESCAPE}c`;

// Of output that has not been drawn yet, and of one piece of a long paste.
const BACKLOG_MAX = 2 << 20;
const PIECE_MAX = 32 << 10;

export interface Source {
	path: string;
	// "run" starts a program.  The others join a shell, whose scrollback comes
	// first.  A new shell's may hold questions that still wait for an answer.
	kind: "run" | "new shell" | "shell";
	onOutput?(bytes: Uint8Array): void;
	onEnd(error: string | null): void;
}

// Each time the stream opens, the screen is drawn afresh from the scrollback.
export class Feed {
	#stream: Stream;
	#opened = 0;
	#header: string | null = null; // what has come of it, until it is whole
	#scrollback = 0; // bytes of it still to come
	#oldPieces = 0; // of scrollback, written and not yet drawn
	#backlog = 0;
	#typed: Uint8Array[] | null = null; // while the stream is closed for a flood
	#ended = false;

	constructor(
		readonly terminal: Terminal,
		readonly source: Source,
	) {
		this.#stream = this.#open();
	}

	#open(): Stream {
		const { terminal, source } = this;

		return openStream(source.path, {
			opening: () => {
				if (this.#opened++ > 0) terminal.write(FULL_RESET);
				if (source.kind === "run")
					return { rows: terminal.rows, columns: terminal.cols };
				this.#header = "";
				return {};
			},
			data: (bytes) => this.#take(this.#afterHeader(bytes)),
			closed: (error) => {
				this.#ended = true;
				source.onEnd(error);
			},
		});
	}

	#afterHeader(bytes: Uint8Array): Uint8Array {
		if (this.#header === null) return bytes;

		const end = bytes.indexOf(NEWLINE) + 1;
		const unanswered = this.source.kind === "new shell" && this.#opened === 1;

		this.#header += new TextDecoder().decode(
			bytes.subarray(0, end || undefined),
		);
		if (end === 0) return new Uint8Array();

		this.#scrollback = unanswered ? 0 : JSON.parse(this.#header).scrollback;
		this.#header = null;
		return bytes.subarray(end);
	}

	#take(bytes: Uint8Array): void {
		const old = Math.min(this.#scrollback, bytes.length);

		this.#scrollback -= old;
		this.#draw(bytes.subarray(0, old), 1);
		this.#draw(bytes.subarray(old), 0);
		this.source.onOutput?.(bytes);

		// A browser cannot slow a socket down, and this one carries the chats too.
		if (this.source.kind !== "run" && this.#backlog > BACKLOG_MAX) {
			this.#stream.close();
			this.#typed = [];
		}
	}

	#draw(bytes: Uint8Array, oldPieces: number): void {
		if (bytes.length === 0) return;

		this.#oldPieces += oldPieces;
		this.#backlog += bytes.length;
		this.terminal.write(bytes, () => {
			this.#oldPieces -= oldPieces;
			this.#backlog -= bytes.length;
			if (this.#backlog === 0) this.#catchUp();
		});
	}

	#catchUp(): void {
		const typed = this.#typed;

		if (typed === null || this.#ended) return;
		this.#typed = null;
		this.#stream = this.#open();
		for (const bytes of typed) this.send(bytes);
	}

	// The terminal answers the scrollback's questions too, each with an escape.
	send(data: string | Uint8Array): void {
		if (this.#oldPieces > 0 && data[0] === ESCAPE) return;

		const bytes =
			typeof data === "string" ? new TextEncoder().encode(data) : data;
		if (this.#typed) this.#typed.push(bytes);
		else
			for (let at = 0; at < bytes.length; at += PIECE_MAX)
				this.#stream.send(bytes.subarray(at, at + PIECE_MAX));
	}

	close(): void {
		this.#ended = true;
		this.#stream.close();
	}
}
