// /mcp: the protocol, the bearer, and the tool worktrees.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { dial, head, statuses } from "../daemon/support.mjs";
import {
	adapterCache,
	only,
	said,
	script,
	scriptedAgent,
	turn,
} from "../lib/agents.mjs";
import { machine, nodeModules, until } from "../lib/machine.mjs";
import {
	ask,
	bearerOf,
	callTool,
	leakedBearers,
	message,
	serversOf,
} from "./support.mjs";

// The others need resources, prompts, logging, or tools of the suite's own.
const SCENARIOS = [
	"server-initialize",
	"ping",
	"tools-list",
	"dns-rebinding-protection",
];

const PING = message("ping");

let m, repo, w, bearer;

const add = (where, ...args) =>
	m.worktree(where, "--agent", "scripted", ...args);
const statusOf = async (...args) => (await ask(m, ...args)).status;

before(async () => {
	m = await machine(null, { root: true });
	await scriptedAgent(m);
	await scriptedAgent(m, { id: "loader", flags: ["--no-resume"] });
	await scriptedAgent(m, { id: "plain", flags: ["--no-mcp"] });
	repo = await m.repo();
	w = await add(repo, "--title", "First");
	bearer = await bearerOf(m, w.id);
});
after(() => m.close());

test("the official client lists the two tools and calls one", async () => {
	const client = new Client({ name: "test", version: "1" });
	const errors = [];

	client.onerror = (error) => errors.push(error);
	await client.connect(
		new StreamableHTTPClientTransport(
			new URL(`http://127.0.0.1:${m.port}/mcp`),
			{ requestInit: { headers: { authorization: `Bearer ${bearer}` } } },
		),
	);
	const { tools } = await client.listTools();
	const { content } = await client.callTool({ name: "worktrees" });

	assert.deepEqual(
		tools.map(({ name }) => name),
		["worktrees", "handoff"],
	);
	assert.equal(JSON.parse(content[0].text)[0].id, w.id);
	await assert.rejects(client.callTool({ name: "land" }), { code: -32602 });
	assert.deepEqual(errors, []);
	await client.close();
});

// The suite can send no bearer, so this adds one and changes nothing else.
async function startBearerProxy(t) {
	const proxy = http.createServer((request, response) => {
		const { method, url: path } = request;
		const headers = { ...request.headers, authorization: `Bearer ${bearer}` };
		const to = { host: "127.0.0.1", port: m.port, agent: false };

		request.pipe(
			http.request({ ...to, method, path, headers }, (reply) =>
				reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
			),
		);
	});

	await once(proxy.listen(0, "127.0.0.1"), "listening");
	t.after(() => proxy.close());
	return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

test("the conformance suite's server scenarios pass", async (t) => {
	const url = await startBearerProxy(t);
	const suite = `${nodeModules}/@modelcontextprotocol/conformance/dist/index.js`;

	// It wants Node 22, and the adapter comes with a bun.
	const oven = `${adapterCache}/claude/node_modules/@oven`;
	const bun = `${oven}/${(await fs.readdir(oven))[0]}/bin/bun`;

	for (const scenario of SCENARIOS) {
		const { code, stdout, stderr } = await m.run([
			...[bun, suite, "server", "--url", url, "--scenario", scenario],
		]);

		assert.equal(code, 0, stdout + stderr);
		assert.match(stdout, /Passed: ([1-9])\/\1, 0 failed, 0 warnings/);
	}
});

test("a version is agreed, and then held to", async () => {
	const agreed = async (protocolVersion) =>
		(await ask(m, bearer, message("initialize", { protocolVersion }))).body
			.result.protocolVersion;
	const as = (version) => ({ headers: { "mcp-protocol-version": version } });
	const discover = message("server/discover");

	assert.equal(await agreed("2025-06-18"), "2025-06-18");
	assert.equal(await agreed("2099-01-01"), "2025-11-25");
	assert.equal(await statusOf(bearer, PING, as("2025-06-18")), 200);
	assert.equal(await statusOf(bearer, PING, as("2099-01-01")), 400);
	assert.equal(
		(await ask(m, bearer, discover, as("2099-01-01"))).body.error.code,
		-32601,
	);
});

test("what is no request gets the transport's own answers", async () => {
	for (const [body, status, code] of [
		[{ jsonrpc: "2.0", method: "notifications/initialized" }, 202],
		[{ jsonrpc: "2.0", id: 1, result: {} }, 202],
		["", 400, -32700],
		["{", 400, -32700],
		["[".repeat(100_000), 400, -32700],
		[[PING], 400, -32600],
		[{ ...PING, id: null }, 400, -32600],
		[{ ...PING, jsonrpc: "1.0" }, 400, -32600],
		[message("resources/list"), 200, -32601],
		[message("initialize"), 200, -32602],
		[message("tools/call", []), 200, -32602],
	]) {
		const reply = await ask(m, bearer, body);

		assert.deepEqual([reply.status, reply.body.error?.code], [status, code]);
		assert.notEqual(reply.body.id, null);
	}
	for (const method of ["GET", "DELETE"]) {
		const { status, headers } = await ask(m, bearer, undefined, { method });

		assert.deepEqual([status, headers.allow], [405, "POST"]);
	}
	assert.equal(
		await statusOf(bearer, PING, { headers: { origin: "http://evil.test" } }),
		403,
	);
});

test("bodies, and the requests under way, have a bound", async () => {
	const begin = async (length) => {
		const line = await dial(m);
		const fields = [`Authorization: Bearer x`, `Content-Length: ${length}`];

		line.socket.write(head("POST /mcp", "Host: localhost", ...fields));
		return line;
	};

	assert.deepEqual(statuses(await (await begin(2 ** 20 + 1)).closed), [413]);

	const held = await Promise.all(Array.from({ length: 40 }, () => begin(9)));
	await until(() => held.filter(({ heard }) => heard).length === 8);
	assert.equal(await statusOf(bearer, PING), 429);
	assert.match(
		said(await turn(m, w.id, script({ mcp: "worktrees" }))),
		/First/,
	);

	for (const { socket } of held) socket.destroy();
	await until(async () => (await statusOf(bearer, PING)) === 200);
});

test("the bearer opens only /mcp, and the token does not", async () => {
	const headers = { authorization: `Bearer ${bearer}` };
	const refusal = await ask(m, await m.token(), PING);

	assert.equal(await statusOf(bearer, PING), 200);
	assert.equal(refusal.status, 401);
	assert.equal(refusal.headers["www-authenticate"], "Bearer");
	assert.equal(await statusOf(null, PING), 401);
	assert.equal((await m.api("GET", "/status")).status, 200);
	assert.equal((await m.api("GET", "/status", { headers })).status, 401);
});

test("a bearer works from its own worktree, and from no other", async () => {
	const other = await add(repo);
	const curl = `curl -so /dev/null -w '%{http_code}' -H @- -d '${JSON.stringify(PING)}' 127.0.0.1:${m.port}/mcp`;
	const input = `Authorization: Bearer ${bearer}`;

	assert.equal((await m.sh(w.id, curl, { input })).stdout, "200");
	assert.equal((await m.sh(other.id, curl, { input })).stdout, "401");
});

test("the bearer is in no file, log, argument list or environment", async () => {
	assert.deepEqual(await leakedBearers(m, w.id), []);

	await m.sh(w.id, "cat >~/leak", { agent: true, input: bearer });
	assert.deepEqual(await leakedBearers(m, w.id), [bearer]);
});

test("a bearer ends with its process, and resume and load bring a new one", async () => {
	for (const agent of ["scripted", "loader"]) {
		const { id } = await m.worktree(repo, "--agent", agent);
		const first = await bearerOf(m, id);

		assert.equal(await statusOf(first, PING), 200);
		await turn(m, id, script({ exit: 1 }));
		assert.equal(await statusOf(first, PING), 401);

		assert.equal(await statusOf(await bearerOf(m, id), PING), 200);
		assert.equal(await statusOf(first, PING), 401);
		assert.equal(
			said(await turn(m, id, script({ recall: true }))),
			"4 messages\n",
		);
	}
});

test("an agent that cannot reach a server by HTTP is offered none", async () => {
	const { id } = await m.worktree(repo, "--agent", "plain");

	assert.deepEqual(await serversOf(m, id), []);
});

test("in ask, a call that only bears a tool's name is still asked about", async () => {
	const { id } = await add(repo, "--mode", "ask");
	const rawInput = { server: "toyon", tool: "worktrees" };
	const ask = { title: "mcp__toyon__worktrees", kind: "other", rawInput };

	await turn(m, id, script({ mcp: "worktrees" }, { ask }));
	assert.match(said(await m.events(id)), /First/);
	assert.deepEqual(
		(await m.json("cards", id)).map(({ kind }) => kind),
		["permission"],
	);
});

test("an agent reads an archived chat, and none of another project", async () => {
	const old = await add(repo, "--title", "Old work");
	const foreign = await add(await m.repo(), "--title", "Foreign");
	const cat = async (file) =>
		only(await turn(m, w.id, script({ run: `cat ${file}` })), "tool").at(-1);

	await turn(m, old.id, "the answer was 42");
	await turn(m, foreign.id, "a secret");
	await m.ok("archive", old.id);

	const { text } = await callTool(m, bearer, "worktrees", {});
	const listed = JSON.parse(text).find(({ id }) => id === old.id);

	assert.deepEqual(listed, {
		...{ id: old.id, title: "Old work", branch: old.branch },
		...{ agent: "scripted", mode: "auto", state: "archived" },
		...{ transcript: old.transcript, yours: false },
	});
	assert.match((await cat(listed.transcript)).output, /the answer was 42/);

	assert.ok(!text.includes(foreign.id));
	assert.match(await fs.readFile(foreign.transcript, "utf8"), /a secret/);
	assert.match((await cat(foreign.transcript)).output, /No such file/);
});
