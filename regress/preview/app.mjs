// A dev server for the tests to put in a project.  It listens on its argument,
// or else on $PORT.

import { createHash } from "node:crypto";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import {
	brotliCompressSync,
	deflateRawSync,
	deflateSync,
	gzipSync,
} from "node:zlib";

const PAGE =
	"<!doctype html>\n<html lang=en><head><title>App</title></head><body>é</body></html>";

// One raw block, of under 256 bytes: Node 20 cannot compress in this way.
function zstdFrame(page) {
	const head = Buffer.from([
		0x28,
		0xb5,
		0x2f,
		0xfd,
		0x20,
		page.length,
		0,
		0,
		0,
	]);

	head.writeUIntLE(page.length * 8 + 1, 6, 3);
	return Buffer.concat([head, page]);
}

const PACKINGS = {
	gzip: ["gzip", gzipSync],
	deflate: ["deflate", deflateSync],
	raw: ["deflate", deflateRawSync],
	br: ["br", brotliCompressSync],
	zstd: ["zstd", zstdFrame],
	damaged: ["gzip", (page) => gzipSync(page).fill(0xff, 10)],
};
const listeners = [];

const ROUTES = {
	"/mirror": (request, reply) => request.pipe(reply),
	// The same with its length stated, and then perhaps cut short.
	"/whole": async (request, reply, query) => {
		const body = await buffer(request);

		reply.setHeader("content-length", body.length);
		if (query.has("cut"))
			reply.write(body.subarray(0, -1), () => reply.socket.destroy());
		else reply.end(body);
	},
	"/fields": (_request, reply, query) =>
		reply
			.writeHead(
				Number(query.get("status") ?? 200),
				JSON.parse(query.get("fields")),
			)
			.end(),
	"/events": (_request, reply) => {
		reply
			.writeHead(200, { "content-type": "text/event-stream" })
			.write("data: first\n\n");
		listeners.push(reply);
	},
	"/announce": (_request, reply) => {
		for (const listener of listeners.splice(0)) listener.end("data: last\n\n");
		reply.end();
	},
	"/page": (request, reply, query) => {
		const asked = request.headers["accept-encoding"];
		const [encoding, pack = (page) => page] =
			PACKINGS[query.get("packing") ?? asked?.match(/gzip/)?.[0]] ?? [];
		const page = pack(
			Buffer.from((query.get("html") ?? PAGE).repeat(query.get("times") ?? 1)),
		);

		reply.setHeader("content-type", "text/html; charset=utf-8");
		reply.setHeader("x-frame-options", "DENY");
		if (encoding) reply.setHeader("content-encoding", encoding);
		if (query.has("csp"))
			reply.setHeader("content-security-policy", query.get("csp"));
		if (query.has("pieces"))
			for (const byte of page) reply.write(Buffer.of(byte));
		reply.end(query.has("pieces") ? "" : page);
	},
	// As a server does whose idle connection times out just as a request comes.
	"/fickle": ({ socket }, reply) => {
		if (socket.used) socket.destroy();
		else reply.end("fresh");
		socket.used = true;
	},
	"/shout": (_request, reply) =>
		process.stdout.write(
			`${"x".repeat(99)}\n`.repeat(40_000).concat("the end\n"),
			() => reply.end(),
		),
	"/die": () => process.exit(3),
};

async function describe(request, reply) {
	const { method, url, headers } = request;
	const body = String(await buffer(request));

	reply.end(
		JSON.stringify({
			method,
			url,
			headers,
			body,
			env: process.env,
			pid: process.pid,
			peer: request.socket.remotePort,
		}),
	);
}

const server = http.createServer((request, reply) => {
	const { pathname, searchParams } = new URL(`http://app${request.url}`);

	(ROUTES[pathname] ?? describe)(request, reply, searchParams);
});

server.on("upgrade", ({ headers }, socket, early) => {
	const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;

	socket.write(
		"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
			`Sec-WebSocket-Accept: ${createHash("sha1").update(key).digest("base64")}\r\n\r\nhello ${early}`,
	);
	socket.on("error", () => {}).pipe(socket);
});
server.listen(process.argv[2] ?? process.env.PORT, process.argv[3], () =>
	console.log("\x1b[32mlistening\x1b[0m"),
);
