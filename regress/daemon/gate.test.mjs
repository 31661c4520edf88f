// Who gets in at the port.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isRoot, machine, run, succeeded, until } from "../lib/machine.mjs";
import { dial, head, raw, start, statuses } from "./support.mjs";

// An address of this file's own network that is not loopback.
const OUTSIDE = "192.0.2.1";
const HOST = "Host: localhost";
const CLOSE = "Connection: close";

succeeded(await run(["ip", "address", "add", OUTSIDE, "dev", "lo"]), "ip");
const m = await machine();
after(() => m.close());
await start(m);

const token = await m.token();
const BEARER = `Authorization: Bearer ${token}`;
const STATUS = head("GET /api/v1/status", HOST, BEARER, CLOSE);

const ask = async (text, options) => statuses(await raw(m, text, options));
const statusWith = async (headers) =>
	(await m.api("GET", "/status", { headers })).status;

test("it listens on loopback and nowhere else", async () => {
	const sockets = succeeded(await run(["ss", "-Hltun"]), "ss").split("\n");
	const addresses = sockets.map((line) => line.split(/\s+/)[4]).sort();
	const ports = isRoot ? [m.port, 80] : [m.port];

	assert.deepEqual(
		addresses,
		["127.0.0.1", "[::1]"].flatMap((host) =>
			ports.map((port) => `${host}:${port}`),
		),
	);
	assert.deepEqual(await ask(STATUS), [200]);
	assert.deepEqual(await ask(STATUS, { host: "::1" }), [200]);
	await assert.rejects(ask(STATUS, { host: OUTSIDE }), /ECONNREFUSED/);
});

test("a peer that is not loopback is dropped unanswered", async () => {
	assert.deepEqual(await ask(STATUS, { localAddress: "127.0.0.2" }), [200]);
	assert.equal(await raw(m, STATUS, { localAddress: OUTSIDE }), "");
});

test("Host must be a loopback name, token or not", async () => {
	for (const name of ["localhost", "toyon.localhost", "127.0.0.1", "[::1]"])
		assert.equal(await statusWith({ host: `${name}:${m.port}` }), 200, name);
	for (const name of ["example.test", "localhost.example.test", OUTSIDE]) {
		assert.equal(await statusWith({ host: `${name}:${m.port}` }), 403, name);
		assert.deepEqual(await ask(head("GET /", `Host: ${name}`)), [403]);
	}
});

test("a foreign Origin is refused, a preview's too", async () => {
	const own = `http://toyon.localhost:${m.port}`;

	assert.equal(await statusWith({ origin: own }), 200);
	for (const origin of [
		"http://example.test",
		"null",
		`http://app.toyon.localhost:${m.port}`,
		"http://toyon.localhost:3000",
		"http://127.0.0.1:3000",
	])
		assert.equal(await statusWith({ origin }), 403, origin);
});

test("a preview's name reaches neither the page nor the API", async () => {
	const host = "app.toyon.localhost";

	assert.equal(await statusWith({ host }), 404);
	assert.deepEqual(await ask(head("GET /", `Host: ${host}`)), [404]);
});

test("the API takes the token, whole and as a bearer", async () => {
	assert.equal(await statusWith({}), 200);
	for (const authorization of [
		null,
		"Bearer ",
		`Bearer ${token.slice(0, -1)}`,
		`Bearer ${token}0`,
		`Bearer ${"0".repeat(64)}`,
		`Basic ${token}`,
		token,
	])
		assert.equal(await statusWith({ authorization }), 401, authorization);

	const elsewhere = await m.api("GET", `/status?token=${token}`, {
		headers: { authorization: null, cookie: `token=${token}` },
	});
	assert.equal(elsewhere.status, 401);
	assert.match(elsewhere.body.error, /Bearer/);
});

test("no spelling of a path gets round the token", async () => {
	for (const path of ["/api/v1", "/api/v1/none", "/%61pi/v1%2fstatus"])
		assert.deepEqual(await ask(head(`GET ${path}`, HOST, CLOSE)), [401], path);
	for (const path of ["//api/v1/status", "/x/../api/v1/status", "/api/v1x"])
		assert.deepEqual(await ask(head(`GET ${path}`, HOST, CLOSE)), [404], path);
});

test("a request without the token is refused before its body", async () => {
	const post = ["POST /api/v1/projects", HOST, "Content-Length: 1000"];
	const wrong = `Authorization: Bearer ${"0".repeat(64)}`;

	assert.deepEqual(await ask(head(...post)), [401]);
	assert.deepEqual(await ask(head(...post, wrong)), [401]);
});

test("the control socket takes the token too", async (t) => {
	const file = `${m.toyonHome}/token`;

	await m.ok("ls");
	t.after(() => m.write(file, token));
	await m.write(file, "0".repeat(64));

	const { code, stderr } = await m.ctl(["ls"]);
	assert.equal(code, 1);
	assert.match(stderr, /token/);
});

test("the page holds no data, runs only its own files and shares nothing", async () => {
	const reply = await raw(m, head("GET /", HOST, CLOSE));

	assert.deepEqual(statuses(reply), [200]);
	assert.match(reply, /<script type="module" src="\/main.js">/);
	assert.match(reply, /Content-Security-Policy: default-src 'none'/);
	assert.match(reply, /frame-ancestors 'none'/);
	assert.doesNotMatch(reply, /unsafe-|Access-Control|Set-Cookie/i);
	assert.ok(!reply.includes(token) && !reply.includes(m.home));
});

test("each request of a connection meets the gate anew", async () => {
	const good = head("GET /api/v1/status", HOST, BEARER);

	for (const [fields, status] of [
		[[HOST, BEARER], 200],
		[["Host: example.test", BEARER], 403],
		[["Host: app.toyon.localhost", BEARER], 404],
		[[HOST, BEARER, "Origin: http://example.test"], 403],
		[[HOST], 401],
	]) {
		const next = head("GET /api/v1/status", ...fields, CLOSE);
		const line = await dial(m);

		line.socket.write(good);
		await until(() => line.heard.includes("version"));
		line.socket.write(next);
		assert.deepEqual(statuses(await line.closed), [200, status]);
		assert.deepEqual(await ask(good + next), [200, status], "pipelined");
	}
});

test("a request hidden in another is never served", async () => {
	const post = (...fields) => head("POST /none", HOST, ...fields);
	const LENGTH = "Content-Length: 5";
	const CHUNKED = "Transfer-Encoding: chunked";
	const END = "0\r\n\r\n";

	for (const plain of [post(LENGTH), post(CHUNKED)])
		assert.deepEqual(await ask(plain + END + STATUS), [404, 200]);
	for (const ambiguous of [
		post(LENGTH, CHUNKED),
		post(CHUNKED, LENGTH),
		post(LENGTH, "Content-Length: 0"),
		post("Content-Length : 5"),
		post("Transfer-Encoding:", " chunked"),
		post("Transfer-Encoding: gzip, chunked"),
		post("A: b\nContent-Length: 5"),
		post("A: b\rContent-Length: 5"),
		post(LENGTH, "Host: example.test"),
		`${post(CHUNKED)}1\r\nxYZ`,
		head("POST http://example.test/none", HOST, LENGTH),
	])
		assert.deepEqual(await ask(ambiguous + END + STATUS), [400], ambiguous);

	const wrapped = post(`Content-Length: ${STATUS.length}`) + STATUS;
	assert.deepEqual(await ask(wrapped + STATUS), [404, 200]);
});

test("asking to upgrade opens no tunnel", async () => {
	const upgrade = head("GET /", HOST, "Connection: upgrade", "Upgrade: x");
	const foreign = head("GET /", "Host: example.test");

	assert.deepEqual(await ask(upgrade + foreign), [200, 403]);
});
