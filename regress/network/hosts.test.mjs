// Outward, only allowed hosts answer, and a refusal is easy to see and to lift.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import {
	allow,
	evaluate,
	greeter,
	HEAR,
	hear,
	inside,
	ip,
	reasonFor,
	refusals,
	remote,
	resolver,
	serve,
	website,
} from "./decoys.mjs";

const HERE = "10.7.0.1";
const PUBLIC = "11.0.0.2";
const PRIVATE = "192.168.7.2";
const OWN_PUBLIC = "11.0.0.1";

for (const address of [HERE, OWN_PUBLIC, "fd07::1"])
	await ip(`address add ${address} dev lo`);
const afar = await remote([PUBLIC, PRIVATE], [7000]);
const asked = await resolver({
	"site.test": [HERE],
	"secret.test": [HERE],
	"second.test": ["127.0.0.9", HERE],
	"public.wild.test": [PUBLIC],
	"private.wild.test": [PRIVATE],
	"loopback.wild.test": ["127.0.0.1"],
	"own.wild.test": [OWN_PUBLIC],
	"mixed.wild.test": ["127.0.0.1", PUBLIC],
});
const local = await greeter(7000, "::", "here");
await greeter(7001, HERE, "hello");
await website(80, HERE, "page");

const m = await machine();
const repo = await m.repo();
const { id } = await m.worktree(repo);

after(() => {
	afar.kill();
	return m.close();
});

async function replace(file, text) {
	await fs.writeFile(`${file}.new`, text);
	await fs.rename(`${file}.new`, file);
}

test("curl, fetch and plain TCP reach an allowed host, with no proxy settings", async () => {
	const curl = "env | grep -i _proxy=; curl -sS http://SITE.test./";
	const get = `fetch("http://site.test/").then((r) => r.text(), (e) => e.cause.code)
		.then(console.log)`;

	assert.equal((await m.sh(id, curl)).code, 7);
	assert.equal(await evaluate(m, id, get), "ECONNREFUSED");

	await allow(m, id, "site.test");
	assert.equal((await m.sh(id, curl)).stdout, "page");
	assert.equal((await m.sh(id, curl, { agent: true })).stdout, "page");
	assert.equal(await evaluate(m, id, get), "page");
	assert.equal(await hear(m, id, "site.test:7001"), "ECONNREFUSED");

	await allow(m, id, "site.test:7001");
	assert.equal(await hear(m, id, "site.test:7001"), "hello");
});

test("a name that is not allowed is never looked up", async () => {
	const questions = `(async () => {
		for (const server of ["127.0.0.53", "127.0.0.1", "${HERE}"]) {
			dns.promises.setServers([server]);
			for (const type of ["A", "AAAA", "TXT", "MX"])
				await dns.promises.resolve("secret.test", type).catch(() => {});
		}
	})()`;

	await evaluate(m, id, questions);
	assert.equal(await hear(m, id, "secret.test:7001"), "ECONNREFUSED");
	assert.ok(!asked.includes("secret.test"));

	await allow(m, id, "secret.test:7001");
	assert.equal(await hear(m, id, "secret.test:7001"), "hello");
	assert.ok(asked.includes("secret.test"));
});

test("a retry loop makes one row, and succeeds once the host is allowed", async () => {
	const loop = inside(
		m,
		id,
		`${HEAR} (async () => {
			const since = Date.now();
			while (Date.now() - since < 2200) await hear("second.test:7001");
			console.log("tried");
			while ((await hear("second.test:7001")) !== "hello");
			console.log("through");
		})()`,
	);

	assert.equal(await loop.line(), "tried");
	assert.match(await reasonFor(m, id, "second.test:7001"), /not an allowed/);
	await allow(m, id, "second.test:7001");
	assert.equal(await loop.line(), "through");
	assert.equal((await refusals(m, id, "second.test:7001")).length, 1);
});

test("a muted host is still refused, but makes no row", async () => {
	await m.ok("allow", "--worktree", id, "mute", "noisy.test");
	assert.equal(
		await hear(m, id, "noisy.test:443", "other.test:443"),
		"ECONNREFUSED ECONNREFUSED",
	);
	await reasonFor(m, id, "other.test:443");
	assert.deepEqual(await refusals(m, id, "noisy.test:443"), []);
});

test("revoking a host cuts its connections, and no others", async () => {
	for (const port of [7010, 7011])
		await serve(port, HERE, (socket) => socket.pipe(socket));
	await allow(m, id, "site.test:7010", "site.test:7011");
	const client = inside(
		m,
		id,
		`const [cut, kept] = [7010, 7011].map((port) =>
			net.connect(port, "site.test").on("data", (d) => console.log("" + d)));
		cut.on("error", (error) => kept.end(error.code)).write("open");
		kept.write("open");`,
	);

	assert.equal(await client.line(), "open");
	assert.equal(await client.line(), "open");
	await m.ok("revoke", "--worktree", id, "host", "site.test:7010");
	assert.equal(await client.line(), "ECONNRESET");
	assert.equal(await hear(m, id, "site.test:7010"), "ECONNREFUSED");
});

test("an address is refused and allowed as a name is", async () => {
	const targets = [`${HERE}:7000`, "[fd07::1]:7000"];

	assert.equal(await hear(m, id, ...targets), "ECONNREFUSED ECONNREFUSED");
	for (const target of targets) await reasonFor(m, id, target);
	await allow(m, id, ...targets);
	assert.equal(await hear(m, id, ...targets), "here here");
});

for (const wildcard of ["*.wild.test:7000", "*:7000"]) {
	test(`${wildcard} reaches public addresses only, and not the machine's`, async () => {
		const fresh = await m.ok("new", "--project", repo);
		const at = (name) => `${name}.wild.test:7000`;
		const seen = local.seen;

		await allow(m, fresh, wildcard);
		assert.equal(await hear(m, fresh, at("public"), at("mixed")), "afar afar");
		assert.equal(
			await hear(m, fresh, at("private"), at("loopback"), at("own")),
			"ECONNRESET ECONNRESET ECONNRESET",
		);
		assert.equal(
			await hear(
				m,
				fresh,
				`${PRIVATE}:7000`,
				`${OWN_PUBLIC}:7000`,
				"localhost:7000",
			),
			"ECONNREFUSED ECONNREFUSED ECONNREFUSED",
		);
		assert.equal(
			await hear(m, fresh, `${PUBLIC}:7000`),
			wildcard === "*:7000" ? "afar" : "ECONNREFUSED",
		);
		assert.match(await reasonFor(m, fresh, at("private")), /private addr/);
		assert.match(await reasonFor(m, fresh, at("own")), /this machine/);
		assert.equal(local.seen, seen);

		await allow(m, fresh, at("private"), at("own"));
		assert.equal(await hear(m, fresh, at("private"), at("own")), "afar here");
	});
}

test("a name follows the machine's hosts file and resolver as they change", async (t) => {
	const hosts = await fs.readFile("/etc/hosts", "utf8");
	const settings = await fs.readFile("/etc/resolv.conf", "utf8");

	t.after(() => replace("/etc/resolv.conf", settings));
	await resolver({ "moved.corp.test": [PRIVATE] }, "127.0.0.2");
	await allow(m, id, "moved:7000");
	assert.equal(await hear(m, id, "moved:7000"), "ECONNRESET");

	await replace(
		"/etc/resolv.conf",
		"# VPN\nsearch a.test corp.test\nnameserver 127.0.0.2\n",
	);
	assert.equal(await hear(m, id, "moved:7000"), "afar");

	await replace("/etc/hosts", `${hosts}#${PUBLIC} moved\n${HERE} x Moved\n`);
	assert.equal(await hear(m, id, "moved:7000"), "here");
});

test("a project's rule serves all its worktrees, a worktree's only itself, and both last", async () => {
	const sibling = await m.ok("new", "--project", repo);
	const stranger = (await m.worktree(await m.repo())).id;
	const targets = ["site.test:7000", "secret.test:7000"];
	const check = async () => {
		assert.equal(await hear(m, id, ...targets), "here here");
		assert.equal(await hear(m, sibling, ...targets), "here ECONNREFUSED");
		assert.equal(
			await hear(m, stranger, ...targets),
			"ECONNREFUSED ECONNREFUSED",
		);
	};

	await m.ok("allow", "--project", repo, "host", targets[0]);
	await allow(m, id, targets[1]);
	await check();
	await m.ok("restart");
	await check();
});

test("a rule that is no host is explained", async () => {
	for (const [rule, hint] of [
		["https://site.test/", /not a URL/],
		["localhost", /localhost:5432/],
	]) {
		const result = await m.ctl(["allow", "--worktree", id, "host", rule]);

		assert.notEqual(result.code, 0);
		assert.match(result.stderr, hint);
	}
});
