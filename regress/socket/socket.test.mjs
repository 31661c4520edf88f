// Who may have a WebSocket, and what its streams carry.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { child, proc, start } from "../daemon/support.mjs";
import { script, turn } from "../lib/agents.mjs";
import { measuresMemory, until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { connect, knock, TEXT } from "../lib/socket.mjs";

const m = await scriptedMachine();
const parent = await start(m);
const repo = await m.repo();
const w = await m.worktree(repo, "--agent", "scripted");
const chatOf = ({ id }) => `/worktrees/${id}/chat`;
const MB = 1024 * 1024;

async function admits(headers) {
	const { status, socket } = await knock(m, headers);

	socket?.close();
	return status;
}

async function untilWhole(stream, { transcript }, offset = 0) {
	const whole = (await fs.readFile(transcript)).subarray(offset);

	await stream.until(({ size }) => size >= whole.length);
	assert.ok(whole.equals(Buffer.concat(stream.pieces)));
}

test("it takes the token, and names only the plain subprotocol", async () => {
	const { status, headers, socket } = await knock(m);
	const offering = (text) => admits({ "sec-websocket-protocol": text });

	socket.close();
	assert.equal(status, 101);
	assert.equal(headers["sec-websocket-protocol"], "toyon");
	assert.equal(await offering("toyon"), 401);
	assert.equal(await offering(`toyon, bearer.${"0".repeat(64)}`), 401);
	assert.equal(await offering(`bearer.${await m.token()}`), 401);
	assert.equal(await admits({ "sec-websocket-version": "8" }), 400);
	assert.equal(await admits({ "sec-websocket-key": "short" }), 400);
});

test("a foreign page is refused, and so is a preview's", async () => {
	const from = (name) => admits({ origin: `http://${name}:${m.port}` });

	assert.equal(await from("toyon.localhost"), 101);
	assert.equal(await from("example.test"), 403);
	assert.equal(await from("web-secret.toyon.localhost"), 403);
	assert.equal(await admits({ origin: "null" }), 403);
});

test("a chat is followed from an offset, and resumes exactly", async (t) => {
	const first = (await connect(t, m)).open(chatOf(w));

	await turn(m, w.id, "one");
	await untilWhole(first, w);
	assert.equal(await first.close(), null);

	await turn(m, w.id, "two");
	const second = (await connect(t, m)).open(chatOf(w), { offset: first.size });
	await turn(m, w.id, "three");
	await untilWhole(second, w, first.size);
});

test("a chat is read backwards in whole lines", async () => {
	const whole = await fs.readFile(w.transcript, "utf8");
	const ask = (query) => m.api("GET", `${chatOf(w)}?${query}`);
	let gathered = "";

	for (let before = ""; gathered.length < whole.length; ) {
		const { body } = await ask(`tail=150${before}`);
		const [, head, lines] = /^([^\n]*)\n(.*)$/s.exec(body);

		assert.match(lines, /^\{.*\}\n$/s);
		assert.ok(lines.length < whole.length);
		gathered = lines + gathered;
		before = `&before=${JSON.parse(head).offset}`;
	}
	assert.equal(gathered, whole);
	assert.equal((await ask("tail=0")).body.split("\n").length, 3);
	assert.equal((await ask("tail=99999999")).body, `{"offset":0}\n${whole}`);
	assert.equal((await ask("tail=9&before=0")).body, '{"offset":0}\n');
	assert.equal((await ask("tail=9&before=99999999")).status, 400);
	assert.equal((await ask("tail=9&offset=0")).status, 400);
});

test("a terminal gives its scrollback, takes keys, and ends", async (t) => {
	const socket = await connect(t, m);
	const terminals = `/worktrees/${w.id}/terminals`;
	const { id } = (await m.api("POST", terminals)).body;
	const first = socket.open(`${terminals}/${id}/attach`);

	first.write("echo $((6 * 7))\n");
	await first.until(({ text }) => text.includes("42"));
	await first.close();

	const second = socket.open(`${terminals}/${id}/attach`);
	await second.until(({ text }) => text.includes("42"));
	assert.ok(JSON.parse(second.text.split("\n")[0]).scrollback > "42".length);
	second.write("echo $((7 * 7)); exit\n");
	assert.equal(await second.ended(), null);
	assert.match(second.text, /49/);
});

test("a bad stream ends with the reason, and bad text ends all", async (t) => {
	const socket = await connect(t, m);
	const error = (...order) => socket.open(...order).ended();

	assert.match(await error("/status"), /no operation/);
	assert.match(await error(chatOf({ id: "nothing" })), /no worktree/);
	assert.match(await error(chatOf(w), { offset: 1e9 }), /only \d+ bytes/);
	assert.match(await error(chatOf(w), { colour: 1 }), /takes no "colour"/);
	assert.match(await error(`/worktrees/${w.id}/terminals/99/attach`), /99/);

	socket.send(TEXT, "hello");
	assert.equal(await socket.ended(), 1008);
});

test("streams and sockets are bounded, and give their places back", async (t) => {
	const socket = await connect(t, m);
	const streams = Array.from({ length: 256 }, () => socket.open(chatOf(w)));

	assert.match(await socket.open("/events").ended(), /too many streams/);
	await streams[0].close();
	await socket.open("/events").line(({ type }) => type === "cards");

	const more = [];
	for (let next = await knock(m); next.socket; next = await knock(m))
		more.push(next.socket);
	assert.ok(more.length < 64);
	assert.equal(await admits(), 503);
	for (const one of more) one.close();
	await until(async () => (await admits()) === 101);
});

test(
	"a tab that stops reading costs nothing, and loses nothing",
	measuresMemory,
	async (t) => {
		const big = await m.worktree(repo, "--agent", "scripted");
		const row = { version: 1, seq: 1, type: "note", text: "x".repeat(1000) };
		const front = await child(parent, "toyond: front");
		const peak = () => /VmHWM:\s+(\d+)/.exec(proc(front, "status"))[1] * 1024;
		const before = peak();

		await fs.appendFile(
			big.transcript,
			`${JSON.stringify(row)}\n`.repeat(24e3),
		);
		const stalled = await connect(t, m);
		stalled.tcp.pause();
		const late = stalled.open(chatOf(big));

		const other = (await connect(t, m)).open(chatOf(big));
		await untilWhole(other, big);
		assert.ok(peak() - before < 8 * MB);

		stalled.tcp.resume();
		await untilWhole(late, big);
		await m.ok("rm", big.id);
		assert.match(await late.ended(), /removed/);
	},
);

test("one that falls behind on events is closed, and no other", async (t) => {
	const stalled = await connect(t, m);
	const late = stalled.open("/events");
	const prompt = (await connect(t, m)).open("/events");
	const ask = { kind: "execute", rawInput: { command: "x".repeat(60_000) } };
	const { id } = await m.worktree(repo, "--agent", "scripted", "--mode", "ask");

	await late.line(({ type }) => type === "cards");
	stalled.tcp.pause();
	await m.ctl(["send", id], {
		input: script({ together: Array(16).fill({ ask }) }),
	});

	// Each answer has all the other cards told again.
	await until(async () => (await m.json("cards", id)).length === 16);
	for (const card of await m.json("cards", id)) {
		const { size } = prompt;

		await m.ok("answer", card.id, "deny");
		await prompt.until(() => prompt.size > size);
	}
	stalled.tcp.resume();
	assert.match(await late.ended(), /unread/);
	assert.ok(!prompt.over);
});

test("a restart of the engine closes the socket, and a chat resumes", async (t) => {
	const socket = await connect(t, m);
	const first = socket.open(chatOf(w));

	await untilWhole(first, w);
	process.kill(await child(parent, "toyond: engine"), "SIGKILL");
	assert.equal(await socket.ended(), 1012);

	await until(async () => (await m.api("GET", "/status")).status === 200);
	const second = (await connect(t, m)).open(chatOf(w), { offset: first.size });
	await turn(m, w.id, script({ say: "Back." }));
	await untilWhole(second, w, first.size);
});

test("a new token closes every socket, and spoils each ticket", async (t) => {
	const old = `toyon, bearer.${await m.token()}`;
	const sockets = [await connect(t, m), await connect(t, m)];
	const { body } = await m.api("POST", "/tickets");

	await m.ok("token", "replace");
	for (const socket of sockets) assert.equal(await socket.ended(), 1001);
	assert.equal(await admits({ "sec-websocket-protocol": old }), 401);
	assert.equal(await admits(), 101);
	assert.equal((await m.api("POST", "/session", { body })).status, 401);
});
