// Inputs for relay.c, front.c and frames.c.

import { deflateRawSync, gzipSync } from "node:zlib";

const TOKEN = "70ce".repeat(16);
const bytes = (...parts) => Buffer.concat(parts.map((p) => Buffer.from(p)));
const head = (...lines) => `${lines.join("\r\n")}\r\n\r\n`;
const get = (path, ...fields) => head(`GET ${path} HTTP/1.1`, ...fields);
const ok = (...fields) => head("HTTP/1.1 200 OK", ...fields);
const sized = (start, body, ...fields) =>
	bytes(head(start, ...fields, `Content-Length: ${body.length}`), body);

const SITE = "Host: toyon.localhost:4141";
const PREVIEW = "Host: web-s1.toyon.localhost:4141";
const PROXIED = ["X-Forwarded-Proto: https", "Cookie: a=b; $PASS; $MARK"];
const BEARER = `Authorization: Bearer ${TOKEN}`;
const CHUNKED = "Transfer-Encoding: chunked";
const CHUNKS = "3;x=y\r\n<ht\r\na\r\nml><head>a\r\n0\r\nLate: field\r\n\r\n";
const HTML = "Content-Type: text/html";
const PAGE = '<!doctype html><!-- a --><html lang="a>b"> <head><p>';
const UPGRADE = ["Connection: Upgrade", "Upgrade: websocket"];

// The settings: 1 and 2 are the forms of remote access, and 4 is from inside.
const REQUESTS = [
	[0, get("/api/v1/status?a=b", SITE, BEARER, "Origin: http://localhost:4141")],
	[
		0,
		head("POST / HTTP/1.1", PREVIEW, CHUNKED, "Expect: 100-continue") + CHUNKS,
	],
	[
		0,
		get(
			"/a",
			PREVIEW,
			"Sec-Fetch-Dest: iframe",
			"Sec-Fetch-Site: same-site",
			"Referer: http://api-s1.toyon.localhost:4141/",
		),
	],
	[
		1,
		get(
			"/",
			"Host: web-s1.box.test",
			"Origin: https://a-s1.box.test",
			...PROXIED,
		),
	],
	[2, get("/", "Host: box.test:10001", "Sec-Fetch-Site: none", ...PROXIED)],
	[
		2,
		get(
			"/",
			"Host: box.test:10002",
			"Sec-Fetch-Site: none",
			"Sec-Fetch-Mode: navigate",
			...PROXIED,
		),
	],
	[
		4,
		sized(
			"POST /mcp HTTP/1.1",
			"{}",
			"Host: 127.0.0.1:4141",
			BEARER,
			"Content-Type: application/json",
		),
	],
];
const RESPONSES = [
	ok(HTML, `Content-Length: ${2n ** 64n - 1n}`) + PAGE,
	ok(HTML, CHUNKED, "Set-Cookie: a=b; Domain=x; Path=/") + CHUNKS,
	ok(
		HTML,
		"Content-Security-Policy: script-src 'none'; frame-ancestors a, default-src 'strict-dynamic'",
	) + PAGE,
	sized("HTTP/1.1 200 OK", gzipSync(PAGE), HTML, "Content-Encoding: gzip"),
	sized(
		"HTTP/1.1 200 OK",
		deflateRawSync(PAGE),
		HTML,
		"Content-Encoding: deflate",
	),
	sized("HTTP/1.1 302 Found", "a", "Location: http://localhost:3000/a"),
	sized("HTTP/1.0 404 No", PAGE, HTML, "Clear-Site-Data: *"),
];

export const request = REQUESTS.map(([setting, text]) =>
	bytes([setting, 2], text),
);
export const response = RESPONSES.map((text, i) => bytes([8 + i, i], text));

// With a mask of zeros.
const frame = (first, body) =>
	bytes([first, 0x80 + body.length, 0, 0, 0, 0], body);
const FRAMES = [
	bytes(
		frame(0x81, '{"open":1,"path":"/events","offset":0}'),
		frame(0x82, "\0\0\0\x01keys"),
		frame(0x81, '{"close":1}'),
	),
	bytes(frame(0x02, "\0\0"), frame(0x89, "hi"), frame(0x80, "\0\x01a")),
	bytes([0x82, 0xfe, 0, 130], Buffer.alloc(134), frame(0x88, [3, 232])),
];

export const frames = FRAMES.map((all) => bytes([3], all));

const talk = (setting, ...pieces) =>
	bytes([setting], ...pieces.map((piece) => bytes(piece, "\n~~\n")));
const client = (text) => bytes(">", text);
const server = (text) => bytes("<", text);
const framed = client(REQUESTS[2][1]);

export const front = [
	...REQUESTS.map(([setting, text], i) =>
		talk(setting, client(text), server(RESPONSES[i % RESPONSES.length])),
	),
	talk(0, framed, server(RESPONSES[1]), framed, "!", server(ok()), "!"),
	talk(
		0,
		client(get("/", PREVIEW, ...UPGRADE)),
		server(head("HTTP/1.1 101 Go", ...UPGRADE)),
		">a",
		"<b",
	),
	talk(0, client(get("/", SITE) + get("/api/v1/wait", SITE, BEARER)), "."),
	talk(0, client(get("/", "Host: a.toyon.localhost", "Accept: text/html"))),
	talk(0, client(sized("POST /api/v1/session HTTP/1.1", "{}", SITE))),
	talk(
		0,
		client(
			sized("POST /api/v1/attachments?name=a HTTP/1.1", "a", SITE, BEARER),
		),
	),
	talk(
		0,
		client(
			get(
				"/api/v1/socket",
				SITE,
				...UPGRADE,
				"Sec-WebSocket-Version: 13",
				`Sec-WebSocket-Key: ${Buffer.alloc(16).toString("base64")}`,
				`Sec-WebSocket-Protocol: toyon, bearer.${TOKEN}`,
			),
		),
		...FRAMES.map(client),
	),
];
