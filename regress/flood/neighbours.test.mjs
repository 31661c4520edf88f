// Servers, terminals, browsers and sandboxes that flood or stall.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { after, test } from "node:test";
import { machine, root, succeeded, until } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import { serverIn } from "../preview/support.mjs";
import { assertPeaks, assertServes, MB, rogueAgent } from "./support.mjs";

// More than the front takes.
const CROWD = 1100;

const m = await machine();

after(() => m.close());
await rogueAgent(m);

const repo = await m.repo({
	files: {
		"n.mjs": fs.readFileSync(`${root}/regress/flood/neighbours.mjs`, "utf8"),
		"toyon.json": JSON.stringify({ run: { web: "node n.mjs server" } }),
	},
});
const noisy = await m.worktree(repo, "--agent", "rogue");
const calm = await m.worktree(repo, "--agent", "rogue");
const route = `/worktrees/${noisy.id}`;

await m.api("POST", `${route}/open`);
const server = await serverIn(m, noisy.id, "web", "running");
const preview = new URL(server.url).host;

const head = (line, host, ...fields) =>
	[`${line} HTTP/1.1`, `Host: ${host}`, ...fields, "\r\n"].join("\r\n");

// A client that sends this, and then neither writes nor reads.
async function stall(t, text) {
	const socket = net.connect(m.port, "127.0.0.1").on("error", () => {});

	t.after(() => socket.resetAndDestroy());
	await once(socket.pause(), "connect");
	socket.write(text);
	return socket;
}

// The kernel's buffers are full when a writer has stopped getting anywhere.
function untilStuck(progress) {
	let last,
		still = 0;

	return until(async () => {
		const now = await progress();

		still = now === last ? still + 1 : 0;
		last = now;
		return still === 4;
	}, "the writer to be held up");
}

test("a server's log keeps its end, and stays small", async () => {
	await until(() => fs.readFileSync(server.log, "utf8").includes("log's end"));
	assert.ok(fs.statSync(server.log).size <= MB);
	assertPeaks();
});

test("a server that never reads holds up only its own client", async (t) => {
	const length = `Content-Length: ${100 * MB}`;
	const client = await stall(t, head("POST /", preview, length));

	client.write(Buffer.alloc(100 * MB));
	await untilStuck(() => client._handle.writeQueueSize);
	assert.ok(client.writableLength > 0);
	await assertServes(m, calm.id);
	assertPeaks();
});

test("a browser that stops reading costs no memory", async (t) => {
	const bearer = `Authorization: Bearer ${await m.token()}`;

	fs.writeFileSync(`${noisy.path}/large`, "a line of a file\n".repeat(200_000));
	for (let n = 0; n < 4; n++)
		for (const request of [
			head("GET /endless", preview),
			head(`GET /api/v1${route}/diff`, "localhost", bearer),
		]) {
			const client = await stall(t, request);

			await once(client, "readable");
			assert.match(String(client.read(12)), /200$/);
		}
	await assertServes(m, calm.id);
	assertPeaks();
});

test("a terminal floods on past a tab that has stopped reading", async (t) => {
	const { id } = (await m.api("POST", `${route}/terminals`)).body;
	const tab = await connect(t, m);
	const screen = tab.open(`${route}/terminals/${id}/attach`);

	screen.write("head -c 30000000 /dev/zero; touch flooded\n");
	await screen.until(() => screen.size > 1000);
	tab.tcp.pause();
	await assertServes(m, calm.id);
	await until(() => fs.existsSync(`${noisy.path}/flooded`));
	assertPeaks();
});

for (const [what, text] of [
	["heads", "GET / HTTP/1.1\r\nX-Slow: "],
	["bodies", `${head("GET /", "localhost", "Content-Length: 9999")}x`],
	["requests to a deaf server", head("GET /", preview)],
])
	test(`a crowd of slow ${what} keeps nobody out`, async (t) => {
		const waiting = m.api(
			"GET",
			`/worktrees/${calm.id}/chat?wait=true&offset=${fs.statSync(calm.transcript).size}`,
		);

		await assertServes(m, calm.id);
		for (let n = 0; n < CROWD; n++) await stall(t, text);
		await assertServes(m, calm.id);
		await m.ok("send", calm.id, "hello");
		assert.equal((await waiting).status, 200);
		await m.ok("wait", calm.id);
		assertPeaks({ "toyon-front": 48 });
	});

test("nor do crowds from inside three worktrees", async (t) => {
	const script = `ulimit -n 2048; exec node n.mjs slow ${m.port}`;
	const ask = `curl -so /dev/null -w '%{http_code}' -d x localhost:${m.port}/mcp`;
	const more = () => m.worktree(repo, "--agent", "rogue");

	for (const { id } of [noisy, await more(), await more()]) {
		const crowd = m.spawn(["exec", id, "--", "sh", "-c", script]);

		t.after(() => crowd.stdin.end());
		await once(crowd.stdout, "data");
	}
	await assertServes(m, calm.id);
	assert.equal((await m.sh(calm.id, ask)).stdout, "401");
	assertPeaks({ "toyon-front": 48 });
});

test("floods of names, refused connections and /mcp leave little", async () => {
	const resolver = "$(awk '/^nameserver/ { print $2; exit }' /etc/resolv.conf)";

	for (const flood of [`names ${resolver}`, "refused", `mcp ${m.port}`]) {
		const [result] = await Promise.all([
			m.sh(noisy.id, `node n.mjs ${flood}`),
			assertServes(m, calm.id),
		]);

		succeeded(result, flood);
	}
	assert.ok((await m.events(noisy.id)).length < 30);
	assert.ok(fs.statSync(`${m.toyonHome}/daemon.log`).size < 10_000);
	assertPeaks({ "toyon-front": 48 });
});

test("an argument of any length gets a short answer", async () => {
	const open = (length) =>
		m.api("POST", `${route}/terminals`, { body: { term: "x".repeat(length) } });
	const allow = (length) =>
		m.ctl(["allow", "--worktree", noisy.id, "env", "X".repeat(length)]);

	assert.equal((await open(100)).status, 200);
	assert.equal((await open(MB)).body.error, '"term" holds at most 32 KB');
	assert.equal((await allow(300)).code, 1);
	assert.equal((await allow(100)).code, 0);
});
