// The daemon's own proxy settings decide how an allowed host is reached.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { allow, greeter, hear, reasonFor, resolver, serve } from "./decoys.mjs";

const requests = [];

// It plays the far end too, whose first bytes come along with its own last.
function proxy(port, name) {
	return serve(port, "127.0.0.1", (socket) =>
		socket.once("data", (request) => {
			const status = request.includes("banned") ? 403 : 200;

			requests.push(String(request));
			socket.end(`HTTP/1.1 ${status} Said\r\nVia: decoy\r\n\r\n${name}`);
		}),
	);
}

const wasAsked = (host) => requests.some((request) => request.includes(host));

await proxy(3128, "secure");
await proxy(3129, "plain");
await greeter(443, "127.0.0.1", "direct");
await resolver({
	"proxy.test": ["127.0.0.1"],
	"www.inner.test": ["127.0.0.1"],
	"banned.test": ["127.0.0.1"],
	"me.test": ["127.0.0.1"],
	"public.wild.test": ["11.0.0.2"],
	"mixed.wild.test": ["11.0.0.2", "10.0.0.2"],
});

const m = await machine(undefined, {
	env: {
		HTTPS_PROXY: "http://user:made%40up@proxy.test:3128/",
		http_proxy: "127.0.0.1:3129",
		no_proxy: ".inner.test",
	},
});
const { id } = await m.worktree(await m.repo());

after(() => m.close());

test("an allowed host is reached through the proxy, which hears of no other", async () => {
	assert.equal(await hear(m, id, "site.test:443"), "ECONNREFUSED");
	assert.ok(!wasAsked("site.test"));

	await allow(m, id, "site.test");
	assert.equal(
		await hear(m, id, "site.test:443", "site.test:80"),
		"secure plain",
	);
	assert.deepEqual(requests.slice(-2), [
		"CONNECT site.test:443 HTTP/1.1\r\nHost: site.test:443\r\n" +
			`Proxy-Authorization: Basic ${btoa("user:made@up")}\r\n\r\n`,
		"CONNECT site.test:80 HTTP/1.1\r\nHost: site.test:80\r\n\r\n",
	]);
});

test("the sandbox can neither see the proxy's password nor reach the proxy", async () => {
	assert.doesNotMatch((await m.sh(id, "env")).stdout, /made%40up/);
	assert.equal(
		await hear(m, id, "proxy.test:3128", "localhost:3129"),
		"ECONNREFUSED ECONNREFUSED",
	);
});

test("localhost and the hosts of no_proxy are reached directly", async () => {
	await allow(m, id, "www.inner.test", "localhost:443");
	assert.equal(
		await hear(m, id, "www.inner.test:443", "localhost:443"),
		"direct direct",
	);
});

test("the proxy's refusal stands, and the log has it", async () => {
	await allow(m, id, "banned.test");
	assert.equal(await hear(m, id, "banned.test:443"), "ECONNRESET");

	const log = await fs.readFile(`${m.toyonHome}/daemon.log`, "utf8");
	assert.match(log, /banned.test:443: the upstream proxy answered 403/);
	assert.doesNotMatch(log, /made%40up/);
});

test("the proxy is not asked for the daemon's port", async () => {
	await allow(m, id, "me.test:7000", `me.test:${m.port}`);
	assert.equal(
		await hear(m, id, "me.test:7000", `me.test:${m.port}`),
		"secure ECONNRESET",
	);
	assert.ok(!wasAsked(`me.test:${m.port}`));
});

test("under a wildcard the proxy is asked for nothing that looks private", async () => {
	await allow(m, id, "*");
	assert.equal(
		await hear(m, id, "public.wild.test:443", "unknown.wild.test:443"),
		"secure secure",
	);
	for (const host of ["mixed.wild.test", "wiki", "db.internal", "10.0.0.2"]) {
		assert.match(await hear(m, id, `${host}:443`), /^ECONN/);
		assert.match(await reasonFor(m, id, `${host}:443`), /private addresses/);
		assert.ok(!wasAsked(host));
	}
});
