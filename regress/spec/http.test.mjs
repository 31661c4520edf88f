// RFC 9110, 9112 and 6455, as bare bytes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { dial, head, raw, statuses } from "../daemon/support.mjs";
import { machine, until } from "../lib/machine.mjs";

// Answers with the bytes in the query, or else with the head that it was sent.
const SERVER = `import net from "node:net";
net.createServer((socket) => socket.on("error", () => {}).on("data", (bytes) => {
	const wanted = String(bytes).match(/^\\S+ \\/\\?(\\S+)/)?.[1];

	socket.end(wanted ? Buffer.from(wanted, "hex") : "HTTP/1.1 200 OK\\r\\n\\r\\n" + bytes);
})).listen(process.env.PORT);`;

const m = await machine();
after(() => m.close());

const { preview } = await m.worktree(
	await m.repo({
		files: {
			"server.mjs": SERVER,
			"toyon.json": JSON.stringify({ run: { web: "node server.mjs" } }),
		},
	}),
);
const { host } = new URL(preview);
const token = await m.token();
const [APP, SITE] = [`Host: ${host}`, "Host: localhost"];
const [AUTH, CLOSE] = [`Authorization: Bearer ${token}`, "Connection: close"];

const ask = (...lines) => raw(m, head(...lines, CLOSE));
const bodyOf = (answer) => answer.slice(answer.indexOf("\r\n\r\n") + 4);
const saying = (text) => `/?${Buffer.from(text).toString("hex")}`;

await until(async () => statuses(await ask("GET /", APP))[0] === 200);

test("the UI's files are negotiated, and sent on conditions", async () => {
	const etag = (await ask("GET /", SITE)).match(/etag: W\/(".*")/i)[1];

	for (const [field, gzip] of [
		["br, GZIP", true],
		["gzip ; q=0.5", true],
		["*", true],
		["gzip;q=0", false],
		["gzip;q=0.000, *", false],
		["*;q=0, identity", false],
		["notgzip", false],
	]) {
		const answer = await ask("GET /", SITE, `Accept-Encoding: ${field}`);

		assert.equal(/content-encoding: gzip/i.test(answer), gzip, field);
	}
	for (const [status, ...fields] of [
		[304, `If-None-Match: W/${etag}`],
		[304, `If-None-Match: "a", ${etag}`],
		[304, 'If-None-Match: "a"', `If-None-Match: ${etag}`],
		[304, "If-None-Match: *"],
		[200, 'If-None-Match: "a"'],
		[200, "If-Match: *"],
		[412, 'If-Match: "a"'],
	]) {
		const answer = await ask("GET /", SITE, ...fields);

		assert.equal(statuses(answer)[0], status, String(fields));
		assert.equal(bodyOf(answer) === "", status === 304);
	}
});

test("HEAD gets GET's status and no body, and each answer has a date", async () => {
	for (const [status, path, ...fields] of [
		[200, "/", SITE],
		[200, "/api/v1/status", SITE, AUTH],
		[401, "/api/v1/status", SITE],
		[401, "/api/v1/socket", SITE],
		[403, "/", "Host: example.test"],
		[404, "/", "Host: none.toyon.localhost"],
		[200, "/.toyon/preview.js", APP],
		[200, "/", APP],
	]) {
		const answer = await ask(`HEAD ${path}`, ...fields);

		assert.deepEqual([statuses(answer), bodyOf(answer)], [[status], ""], path);
		assert.match(answer, /^Date: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT\r$/m);
		assert.equal(/WWW-Authenticate: Bearer/.test(answer), status === 401);
	}
});

test("a whole URL is taken if it names the Host, and is not too long", async () => {
	assert.match(await ask(`GET http://${host}/a?b`, APP), /GET \/a\?b HTTP/);
	for (const [url, status] of [
		["HTTP://localhost", 200],
		["http://localhost.example.test/", 400],
		["http://localhost@example.test/", 400],
		[`http://${host}/`, 400],
		[`/${"a".repeat(40_000)}`, 414],
	])
		assert.deepEqual(statuses(await ask(`GET ${url}`, SITE)), [status]);
});

test("requests in a row are answered in order, past empty lines and a half-close", async () => {
	const { socket, closed } = await dial(m);

	socket.end(
		`${head("GET /none", SITE)}\r\n${head("GET /", SITE, "If-None-Match: *")}\r\n`,
	);
	assert.deepEqual(statuses(await closed), [404, 304]);
});

test("what Connection names goes no further, unless it is ours", async () => {
	const fields = ["Connection: x-hop, Host", "X-Hop: 1", "X-End: 1"];
	const seen = bodyOf(await ask("GET /", APP, "Upgrade: other", ...fields));

	assert.match(seen, /Host: localhost.*X-End/s);
	assert.doesNotMatch(seen, /hop|upgrade/i);

	const answer = await ask(
		`GET ${saying(
			"HTTP/1.1 200 OK\r\nConnection: X-Hop, Content-Security-Policy\r\n" +
				"X-Hop: 1\r\nContent-Type: text/html\r\n\r\n",
		)}`,
		APP,
	);
	assert.doesNotMatch(answer, /hop/i);
	assert.match(answer, /frame-ancestors/);
});

test("a server's answer is framed as its status and the client require", async () => {
	const hints = saying(
		"HTTP/1.1 103 Early Hints\r\n\r\n" +
			"HTTP/1.1 204 No Content\r\nContent-Length: 0\r\n\r\n",
	);
	const old = await raw(m, `GET ${hints} HTTP/1.0\r\n${APP}\r\n\r\n`);
	const trailed = saying(
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" +
			"1;x=y\r\na\r\n0\r\nSet-Cookie: a=b\r\n\r\n",
	);

	assert.deepEqual(statuses(await ask(`GET ${hints}`, APP)), [103, 204]);
	assert.deepEqual(statuses(old), [204]);
	assert.doesNotMatch(old, /content-length/i);
	assert.equal(bodyOf(await ask(`GET ${trailed}`, APP)), "1\r\na\r\n0\r\n\r\n");
});

test("an HTTP/1.0 client gets no chunks, even if the server sends them", async () => {
	const chunks = saying(
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" +
			"1\r\na\r\n2\r\nbc\r\n0\r\n\r\n",
	);
	const answer = await raw(m, `GET ${chunks} HTTP/1.0\r\n${APP}\r\n\r\n`);

	assert.doesNotMatch(answer, /transfer-encoding/i);
	assert.equal(bodyOf(answer), "abc");
});

test("a 405 lists the methods, and an If-Match that fails stops the API", async () => {
	for (const [allow, line, ...fields] of [
		["GET, HEAD", "PUT /", SITE],
		["GET, HEAD", "PUT /.toyon/preview.js", APP],
		["GET, HEAD, POST", "PUT /api/v1/worktrees", SITE, AUTH],
	])
		assert.match(
			await ask(line, ...fields),
			RegExp(`^HTTP/1.1 405 .*\nAllow: ${allow}\r`, "s"),
		);

	for (const [status, tag] of [
		[200, "*"],
		[412, '"a"'],
	])
		assert.deepEqual(
			statuses(await ask("GET /api/v1/status", SITE, AUTH, `If-Match: ${tag}`)),
			[status],
		);
});

test("a client that expects 100 gets it, or a refusal, before it sends", async () => {
	const expecting = ["Expect: 100-continue", "Content-Length: 2", CLOSE];

	for (const [status, path, ...fields] of [
		[100, "/api/v1/worktrees", SITE, AUTH],
		[401, "/api/v1/worktrees", SITE],
		[100, saying("HTTP/1.1 100 Continue\r\n\r\n"), APP],
	]) {
		const { socket } = await dial(m);

		socket.write(head(`POST ${path}`, ...fields, ...expecting));
		assert.equal(statuses(String(await once(socket, "data")))[0], status);
		socket.destroy();
	}
});

test("the relay counts in Max-Forwards, and leaves ranges to the server", async () => {
	const range = ["Range: bytes=1-2", 'If-Range: "a"', "Max-Forwards: 0"];

	assert.match(await ask("OPTIONS /", APP, "Max-Forwards: 3"), /Forwards: 2\r/);
	assert.deepEqual(statuses(await ask("TRACE /", APP, range[2])), [501]);
	assert.match(await ask("GET /", APP, ...range), RegExp(range.join("\r\n")));
});

test("a page gets the script only where its content may change", async () => {
	const framed = (status, field) =>
		ask(
			`GET ${saying(`HTTP/1.1 ${status} X\r\nContent-Type: text/html\r\n${field}\r\n\r\n`)}`,
			...[APP, "Sec-Fetch-Dest: iframe"],
		);
	const changed = await framed(200, "Content-Digest: sha-256=:a:");

	assert.match(changed, /<script/);
	assert.doesNotMatch(changed, /digest/i);
	for (const [status, field] of [
		[200, "Cache-Control: private, no-transform"],
		[205, "Content-Length: 0"],
		[206, "Content-Range: bytes 0-0/9"],
	])
		assert.doesNotMatch(await framed(status, field), /<script/);
});

test("a 304 and a 426 have the fields that they must", async () => {
	const unchanged = await ask(
		`GET ${saying("HTTP/1.1 304 X\r\nVary: Origin\r\nContent-Security-Policy: img-src *\r\n\r\n")}`,
		...[APP, "Sec-Fetch-Dest: document"],
	);
	const upgrade = "HTTP/1.1 426 X\r\nConnection: upgrade\r\nUpgrade: websocket";

	assert.match(unchanged, /Vary: Sec-Fetch-Dest/);
	assert.match(unchanged, /frame-ancestors/);
	assert.match(
		await ask(`GET ${saying(`${upgrade}\r\n\r\n`)}`, APP),
		/Upgrade: websocket/,
	);
});

const HANDSHAKE = head(
	"GET /api/v1/socket",
	SITE,
	"Connection: keep-alive, upgrade",
	"Upgrade: WebSocket",
	"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
	"Sec-WebSocket-Version: 13",
	"Sec-WebSocket-Protocol: toyon",
	`Sec-WebSocket-Protocol: bearer.${token}`,
);

test("a handshake that lacks a part is told the version to use", async () => {
	for (const change of [
		["Version: 13", "Version: 8"],
		["keep-alive, upgrade", "keep-alive"],
		["HTTP/1.1", "HTTP/1.0"],
	])
		assert.match(
			await raw(m, HANDSHAKE.replace(...change)),
			/^HTTP\/1.1 400 .*Sec-WebSocket-Version: 13/s,
		);
});

// A mask of zeros leaves the payload as it is.
const frame = (first, text = "") =>
	`${String.fromCharCode(first, 0x80 | text.length)}\0\0\0\0${text}`;
const GOODBYE = frame(0x88, "\x03\xe8");

test("frames may come in pieces, and a bad one ends all with its code", async () => {
	const pieces =
		frame(0x01, '{"clo') + frame(0x89, "hi") + frame(0x80, 'se":1}');

	for (const [name, bytes, code, before = ""] of [
		["a ping between pieces", pieces, 1000, "\x8a\x02hi"],
		["a pong unasked", frame(0x8a) + GOODBYE, 1000],
		["no mask", "\x81\x02{}", 1002],
		["a reserved bit", frame(0xc1, "{}"), 1002],
		["a reserved opcode", frame(0x83), 1002],
		["a ping in pieces", frame(0x09)],
		["an end with no start", frame(0x80, "{}"), 1002],
		["a start within a message", frame(0x01) + frame(0x81, "{}"), 1002],
		["a length written too long", "\x89\xfe\0\0\0\0\0\0"],
		["a reserved code", frame(0x88, "\x03\xed"), 1002],
		["text that is not UTF-8", frame(0x81, "\xed\xa0\x80"), 1007],
		["a reason that is not UTF-8", frame(0x88, "\x03\xe8\xff"), 1007],
	]) {
		const line = await dial(m);

		line.socket.write(HANDSHAKE);
		await once(line.socket, "data");
		assert.match(line.heard, /Accept: s3pPLMBiTxaQ9kYGzzhZRbK\+xOo=/);
		line.socket.write(bytes, "latin1");
		if (before !== "") {
			await until(() => bodyOf(line.heard) === before, "a pong");
			line.socket.write(GOODBYE, "latin1");
		}

		const heard = bodyOf(await line.closed).slice(before.length);
		const bye = Buffer.from(heard, "latin1");

		assert.equal(bye[0], 0x88, name);
		assert.equal(bye[1] > 0 ? bye.readUInt16BE(2) : undefined, code, name);
	}
});
