// HTTP through the front: bodies, limits, and clients that are slow or leave.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { machine, measuresMemory, until } from "../lib/machine.mjs";
import { child, dial, head, proc, raw, start, statuses } from "./support.mjs";

const HOST = "Host: localhost";
const CLOSE = "Connection: close";
const MB = 1024 * 1024;

const m = await machine();
after(() => m.close());
const front = await child(await start(m), "toyond: front");
const repo = await m.repo({ name: "My Projé" });
const { id } = await m.worktree(repo);

const BEARER = `Authorization: Bearer ${await m.token()}`;
const api = (first, ...fields) =>
	head(first.replace(" ", " /api/v1"), HOST, BEARER, ...fields);

const ask = async (text) => statuses(await raw(m, text));
const chunk = (text) =>
	`${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`;
const descriptors = () => fs.readdirSync(`/proc/${front}/fdinfo`).length;
const peakMemory = () => /VmHWM:\s+(\d+)/.exec(proc(front, "status"))[1] * 1024;
const atRest = descriptors();

test(
	"a client that reads nothing costs little and slows nobody",
	measuresMemory,
	async () => {
		const { socket } = await dial(m);
		const before = peakMemory();

		socket.pause();
		socket.write(head("GET /", HOST).repeat(MB));
		await until(() => /^State:\s+S/m.test(proc(front, "status")));
		assert.equal((await m.api("GET", "/status")).status, 200);
		assert.ok(socket.writableLength > 0);
		assert.ok(peakMemory() - before < 4 * MB);
		socket.destroy();
	},
);

test("the engine gets the query, and the body however it is framed", async () => {
	const body = JSON.stringify({ path: repo }) + " ".repeat(MB);
	const post = (...fields) => api("POST /projects", CLOSE, ...fields);

	for (const request of [
		api(`POST /projects?path=${encodeURIComponent(repo)}`, CLOSE),
		post(`Content-Length: ${Buffer.byteLength(body)}`) + body,
		post("Transfer-Encoding: chunked") +
			[body.slice(0, 3), body.slice(3), ""].map(chunk).join(""),
	]) {
		const reply = Buffer.from(await raw(m, request), "latin1").toString();

		assert.equal(JSON.parse(reply.split("\r\n\r\n")[1]).path, repo);
	}
});

test("a client that waits to send its body is told to go on", async () => {
	const line = await dial(m);

	line.socket.write(
		api("GET /status", CLOSE, "Content-Length: 2", "Expect: 100-continue"),
	);
	await until(() => line.heard.includes("100 Continue"));
	line.socket.write("{}");
	assert.deepEqual(statuses(await line.closed), [100, 200]);
});

test("HEAD and HTTP/1.0 get answers that end", async () => {
	const old = `GET / HTTP/1.0\r\n${HOST}\r\n\r\n`;
	const reply = await raw(m, head("HEAD /", HOST) + old);

	assert.deepEqual(statuses(reply), [200, 200]);
	assert.equal(reply.match(/<!doctype/g).length, 1);
});

test("a long answer comes whole from its file", async () => {
	const made = await m.sh(id, "seq 300000 >numbers");
	const { status, body } = await m.api("GET", `/worktrees/${id}/diff`);

	assert.equal(made.code, 0);
	assert.equal(status, 200);
	assert.equal(body.match(/^\+\d+$/gm).length, 300000);
	assert.ok(body.endsWith("+300000\n"));
});

test("a command's door does not open over HTTP", async () => {
	const { status, body } = await m.api("POST", `/worktrees/${id}/exec`);

	assert.equal(status, 400);
	assert.match(body.error, /toyonctl exec/);
});

test("heads and bodies have limits", async () => {
	const cookie = (size) => `Cookie: a=${"b".repeat(size)}`;
	const chunked = api("GET /status", CLOSE, "Transfer-Encoding: chunked");
	const megabytes = (n) => chunk(" ".repeat(MB)).repeat(n) + chunk("");
	const claim = `Content-Length: ${9 * MB}`;

	assert.deepEqual(await ask(api("GET /status", CLOSE, cookie(30000))), [200]);
	assert.deepEqual(await ask(api("GET /status", cookie(MB))), [431]);
	assert.deepEqual(await ask(api(`GET /status?${"a&".repeat(9000)}`)), [431]);
	assert.deepEqual(await ask(chunked + chunk("{}") + megabytes(7)), [200]);
	assert.deepEqual(await ask(chunked + chunk("{}") + megabytes(9)), [413]);
	assert.deepEqual(await ask(api("GET /status", claim)), [413]);
});

test("a head that never ends is cut off, however steadily it comes", async () => {
	const { socket, closed } = await dial(m);
	const drip = setInterval(() => socket.writable && socket.write("a"), 100);

	socket.write("GET / HTTP/1.1\r\nA: ");
	const heard = await closed;
	clearInterval(drip);
	assert.deepEqual(statuses(heard), [408]);
});

// Sends a request that the engine will not answer, and then more.
async function waitForNews(more = "") {
	const { transcript } = await m.json("show", id);
	const size = fs.statSync(transcript, { throwIfNoEntry: false })?.size ?? 0;

	await until(() => descriptors() === atRest);
	const line = await dial(m);
	line.socket.write(
		api(`GET /worktrees/${id}/chat?wait=true&offset=${size}`) + more,
	);
	await until(() => descriptors() === atRest + 3);
	return line;
}

test("a client that leaves while it waits leaves nothing behind", async () => {
	const line = await waitForNews();

	assert.equal((await m.api("GET", "/status")).status, 200);
	assert.equal(line.heard, "");

	line.socket.destroy();
	await until(() => descriptors() === atRest);
	assert.equal((await m.api("GET", "/status")).status, 200);
});

test("nor does one whose further requests hide that it left", async () => {
	(await waitForNews(head("GET /", HOST).repeat(10000))).socket.destroy();
	await until(() => descriptors() === atRest);
});

test("silent connections cannot keep a request out", async () => {
	const lines = [];

	while (lines.length < 1100) lines.push(await dial(m));
	assert.equal((await m.api("GET", "/status")).status, 200);
	assert.ok(descriptors() <= atRest + 1024 + 2);
	for (const { socket } of lines) socket.destroy();
	await until(() => descriptors() === atRest);
});
