// Each worktree has a network of its own, apart from the others' and from the
// machine's.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import {
	allow,
	evaluate,
	greeter,
	hear,
	inside,
	ip,
	reasonFor,
	refusals,
	serve,
} from "./decoys.mjs";

const m = await machine();
const repo = await m.repo();
const { id } = await m.worktree(repo);

after(() => m.close());

async function serveInside(t, where, port, host, text) {
	const server = inside(
		m,
		where,
		`net.createServer((s) => s.end("${text}"))
			.listen(${port}, "${host}", () => console.log("listening"))`,
	);

	t.after(() => server.kill());
	assert.equal(await server.line(), "listening");
}

test("ten worktrees listen on port 3000, and none reaches another", async (t) => {
	const ids = [];

	while (ids.length < 10) ids.push(await m.ok("new", "--project", repo));
	for (const each of ids) await serveInside(t, each, 3000, "::", each);
	for (const each of ids)
		assert.equal(await hear(m, each, "localhost:3000"), each);

	assert.equal(await hear(m, ids[0], "198.19.0.1:3000"), ids[0]);
	await allow(m, id, "localhost:3000");
	assert.equal(
		await hear(m, id, "127.0.0.1:3000", "[::1]:3000", "198.19.0.1:3000"),
		"ECONNREFUSED ECONNREFUSED ECONNREFUSED",
	);
});

test("its packets are not paced, as on a machine that uses BBR", async () => {
	const setting = "/proc/sys/net/ipv4/tcp_congestion_control";

	assert.equal(await m.ok("exec", id, "--", "cat", setting), "reno");
});

test("a service of the machine is closed until its port is allowed", async () => {
	const service = await greeter(5432, "127.0.0.1", "database");
	const spellings = ["localhost:5432", "127.0.0.1:5432", "[::1]:5432"];

	await greeter(5433, "127.0.0.1", "neighbour");
	assert.equal(
		await hear(m, id, ...spellings),
		"ECONNREFUSED ECONNREFUSED ECONNREFUSED",
	);
	assert.match(await reasonFor(m, id, "localhost:5432"), /not an allowed/);
	assert.equal(service.seen, 0);

	await allow(m, id, "localhost:5432");
	assert.equal(
		await hear(m, id, ...spellings, "localhost:5433"),
		"database database database ECONNREFUSED",
	);
});

test("127.0.0.1 and ::1 each reach their own server, or else the other's", async () => {
	await greeter(5440, "127.0.0.1", "four");
	await greeter(5440, "::1", "six");
	await greeter(5441, "::1", "six");
	await allow(m, id, "localhost:5440", "localhost:5441");
	assert.equal(
		await hear(m, id, "127.0.0.1:5440", "[::1]:5440", "127.0.0.1:5441"),
		"four six six",
	);
});

test("a port that nothing listens on is no refusal", async () => {
	await greeter(5451, "::", "service");
	await hear(m, id, "localhost:5450", "localhost:5451");
	await reasonFor(m, id, "localhost:5451");
	assert.deepEqual(await refusals(m, id, "localhost:5450"), []);
});

for (const [port, host, other] of [
	[5460, "127.0.0.1", "[::1]"],
	[5461, "::1", "127.0.0.1"],
]) {
	test(`the worktree's own server on ${host} wins`, async (t) => {
		await greeter(port, "::", "machine");
		await allow(m, id, `localhost:${port}`);
		assert.equal(await hear(m, id, `localhost:${port}`), "machine");

		await serveInside(t, id, port, host, "own");
		assert.equal(
			await hear(m, id, `localhost:${port}`, `${other}:${port}`),
			"own ECONNREFUSED",
		);
	});
}

test("a connection to a port outside leaves that port free inside", async (t) => {
	await serve(5465, "127.0.0.1", (socket) => socket.write("open\n"));
	await allow(m, id, "localhost:5465");
	const client = inside(m, id, "net.connect(5465).pipe(process.stdout)");

	t.after(() => client.kill());
	assert.equal(await client.line(), "open");
	await serveInside(t, id, 5465, "::", "own");
});

test("a server on every address does not get what was meant for outside", async (t) => {
	await serveInside(t, id, 5470, "::", "own");
	assert.equal(
		await hear(m, id, "localhost:5470", "10.1.1.1:5470", "far.test:5470"),
		"own ECONNREFUSED ECONNREFUSED",
	);
});

test("no rule opens the daemon's port, on any of the machine's addresses", async () => {
	await fs.appendFile("/etc/hosts", "127.0.0.1 me.test\n0.0.0.0 zero.test\n");
	await ip("address add 10.5.0.1/24 dev lo");
	const elsewhere = await greeter(m.port, "10.5.0.1", "daemon");
	await greeter(5480, "::", "service");

	for (const host of ["me.test", "zero.test", "10.5.0.1"]) {
		await allow(m, id, `${host}:5480`);
		await m.ctl(["allow", "--worktree", id, "host", `${host}:${m.port}`]);
		assert.match(
			await hear(m, id, `${host}:5480`, `${host}:${m.port}`),
			/^service ECONN(REFUSED|RESET)$/,
		);
		assert.match(await reasonFor(m, id, `${host}:${m.port}`), /own port/);
	}
	assert.equal(elsewhere.seen, 0);
});

test("Toyon's port on loopback gives /mcp, but not the page or the API", async () => {
	const token = await m.token();
	const status = async (host, path) => {
		const curl = `curl -so /dev/null -w '%{http_code}' --path-as-is -H @-`;
		const input = `Authorization: Bearer ${token}`;
		const url = `http://${host}:${m.port}${path}`;

		return (await m.sh(id, `${curl} '${url}'`, { input })).stdout;
	};

	assert.equal((await m.api("GET", "/status")).status, 200);
	for (const host of ["127.0.0.1", "[::1]", "toyon.localhost"]) {
		for (const path of ["/", "/api/v1/status", "/mcp/../api/v1/status"])
			assert.equal(await status(host, path), "403");
		assert.match(await status(host, "/mcp"), /^40[145]$/);
	}
});

test("there is an interface besides loopback, as browsers want", async () => {
	const script = `console.log(Object.values(os.networkInterfaces()).flat()
		.some((address) => !address.internal))`;

	assert.equal(await evaluate(m, id, script), "true");
});
