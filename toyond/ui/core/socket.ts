// The tab's one WebSocket, and the streams of bytes that it carries.

import { effect, signal } from "@preact/signals";
import { api, ROOT, token } from "./api";

const RETRY_MS = [100, 300, 1000, 2000, 5000];
const NUMBER_BYTES = 4;

export interface Listener {
	// Called each time the stream is opened, so that it can resume.  Returns the
	// stream's arguments.
	opening?(): object | undefined;
	data(bytes: Uint8Array): void;
	// The daemon ended it.  A lost connection is no end: it is opened again.
	closed?(error: string | null): void;
}

export interface Stream {
	send(data: Uint8Array | string): void;
	close(): void;
}

export const connection = signal<"connecting" | "open" | "lost">("connecting");

const streams = new Map<number, { path: string; listener: Listener }>();
let socket: WebSocket | undefined;
let retry: number | undefined;
let failures = 0;
let last = 0;

function transmit(data: string | Uint8Array<ArrayBuffer>): void {
	if (socket?.readyState === WebSocket.OPEN) socket.send(data);
}

function announce(open: number, path: string, listener: Listener): void {
	if (socket?.readyState === WebSocket.OPEN)
		transmit(JSON.stringify({ ...listener.opening?.(), open, path }));
}

function receive({ data }: MessageEvent<string | ArrayBuffer>): void {
	if (typeof data === "string") {
		const { closed, error } = JSON.parse(data);
		const stream = streams.get(closed);

		streams.delete(closed);
		stream?.listener.closed?.(error);
		return;
	}

	failures = 0;
	streams
		.get(new DataView(data).getUint32(0))
		?.listener.data(new Uint8Array(data, NUMBER_BYTES));
}

function disconnect(): void {
	clearTimeout(retry);
	if (socket) socket.onclose = socket.onmessage = socket.onopen = null;
	socket?.close();
	socket = undefined;
}

// A browser hides why a WebSocket was refused, so a request asks first.
export function reconnect(): void {
	disconnect();
	connection.value = "lost";
	retry = setTimeout(
		() => api.get("/status").then(connect, () => token.peek() && reconnect()),
		RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)],
	);
}

function connect(): void {
	disconnect();
	if (token.peek() === null) return;

	socket = new WebSocket(
		`${location.origin.replace("http", "ws")}${ROOT}/socket`,
		["toyon", `bearer.${token.peek()}`],
	);
	socket.binaryType = "arraybuffer";
	socket.onmessage = receive;
	socket.onclose = reconnect;
	socket.onopen = () => {
		for (const [number, { path, listener }] of streams)
			announce(number, path, listener);
		connection.value = "open";
	};
}

export function stayConnected(): void {
	effect(() => (token.value === null ? disconnect() : connect()));
}

export function openStream(path: string, listener: Listener): Stream {
	const number = ++last;

	streams.set(number, { path, listener });
	announce(number, path, listener);
	return {
		send(data) {
			const bytes =
				typeof data === "string" ? new TextEncoder().encode(data) : data;
			const frame = new Uint8Array(NUMBER_BYTES + bytes.length);

			new DataView(frame.buffer).setUint32(0, number);
			frame.set(bytes, NUMBER_BYTES);
			if (streams.has(number)) transmit(frame);
		},
		close() {
			if (streams.delete(number)) transmit(JSON.stringify({ close: number }));
		},
	};
}
