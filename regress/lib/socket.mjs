// A tab's WebSocket to Toyon, with nothing between the test and its frames.

import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import http from "node:http";

const PATIENCE_MS = 60_000;

export const TEXT = 1;
const BINARY = 2;
const CLOSE = 8;

// A mask of zeros leaves the payload as it is.
function frame(opcode, payload) {
	const bytes = Buffer.from(payload);
	const head = Buffer.alloc(bytes.length < 126 ? 6 : 14);

	head[0] = 0x80 | opcode;
	head[1] = 0x80 | (bytes.length < 126 ? bytes.length : 127);
	if (bytes.length >= 126) head.writeUInt32BE(bytes.length, 6);
	return Buffer.concat([head, bytes]);
}

class Waitable extends EventEmitter {
	async until(condition) {
		const signal = AbortSignal.timeout(PATIENCE_MS);

		for (;;) {
			const found = condition(this);

			if (found) return found;
			if (this.over) throw new Error(`it ended first: ${this.error}`);
			await once(this, "change", { signal });
		}
	}

	// The error with which it ended, or null.
	async ended() {
		await this.until(() => this.over);
		return this.error;
	}

	finish(error) {
		Object.assign(this, { over: true, error });
		this.emit("change");
	}
}

class Stream extends Waitable {
	pieces = [];
	size = 0;

	constructor(socket, number) {
		super();
		Object.assign(this, { socket, number });
	}

	get text() {
		return Buffer.concat(this.pieces).toString();
	}

	// Its whole lines so far, parsed.
	get lines() {
		return this.text.split("\n").slice(0, -1).map(JSON.parse);
	}

	// The first line, from that index on, that passes the test.
	line(test, from = 0) {
		return this.until(() => this.lines.slice(from).find(test));
	}

	write(bytes) {
		const number = Buffer.alloc(4);

		number.writeUInt32BE(this.number);
		this.socket.send(BINARY, Buffer.concat([number, Buffer.from(bytes)]));
	}

	close() {
		this.socket.send(TEXT, JSON.stringify({ close: this.number }));
		return this.ended();
	}
}

// When it has ended, its error is the code of the server's goodbye, or null.
class Socket extends Waitable {
	#streams = new Map();
	#input = Buffer.alloc(0);
	#code = null;

	constructor(tcp) {
		super();
		this.tcp = tcp.setNoDelay();
		tcp.on("data", (bytes) => this.#take(bytes));
		tcp.on("error", () => {});
		tcp.on("close", () => {
			for (const stream of this.#streams.values())
				if (!stream.over) stream.finish("the socket closed");
			this.finish(this.#code);
		});
	}

	#take(bytes) {
		let input = Buffer.concat([this.#input, bytes]);

		while (input.length >= 2) {
			const start = { 126: 4, 127: 10 }[input[1]] ?? 2;
			let length = input[1];

			if (input.length < start) break;
			if (start === 4) length = input.readUInt16BE(2);
			if (start === 10) length = input.readUInt32BE(6);
			if (input.length < start + length) break;
			this.#message(input[0] & 15, input.subarray(start, start + length));
			input = input.subarray(start + length);
		}
		this.#input = input;
	}

	#message(opcode, payload) {
		if (opcode === CLOSE) this.#code = payload.readUInt16BE();
		if (opcode === TEXT) {
			const { closed, error } = JSON.parse(payload);

			this.#streams.get(closed).finish(error);
		}
		if (opcode === BINARY) {
			const stream = this.#streams.get(payload.readUInt32BE());

			stream.pieces.push(payload.subarray(4));
			stream.size += payload.length - 4;
			stream.emit("change", payload.subarray(4));
		}
	}

	send(opcode, payload) {
		this.tcp.write(frame(opcode, payload));
	}

	open(path, args) {
		const stream = new Stream(this, this.#streams.size + 1);

		this.#streams.set(stream.number, stream);
		this.send(TEXT, JSON.stringify({ open: stream.number, path, ...args }));
		return stream;
	}

	close() {
		this.tcp.destroy();
	}
}

// Gives { status, headers }, and `socket` too if it was let in.
export async function knock(m, headers) {
	const request = http.request({
		agent: false,
		host: "127.0.0.1",
		port: m.port,
		path: "/api/v1/socket",
		headers: {
			connection: "Upgrade",
			upgrade: "websocket",
			"sec-websocket-version": "13",
			"sec-websocket-key": randomBytes(16).toString("base64"),
			"sec-websocket-protocol": `toyon, bearer.${await m.token()}`,
			...headers,
		},
	});

	return new Promise((resolve, reject) => {
		const answered = (reply, tcp) =>
			resolve({
				status: reply.resume().statusCode,
				headers: reply.headers,
				socket: tcp && new Socket(tcp),
			});

		request.on("upgrade", answered).on("response", answered);
		request.on("error", reject).end();
	});
}

// It is closed after the test t; without one, call close.
export async function connect(t, m) {
	const { status, socket } = await knock(m);

	if (!socket) throw new Error(`the socket was refused with ${status}`);
	t?.after(() => socket.close());
	return socket;
}
