// What egress carries arrives whole, and egress can die without harm.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { machine, run, until } from "../lib/machine.mjs";
import {
	allow,
	evaluate,
	greeter,
	HEAR,
	hear,
	inside,
	reasonFor,
	serve,
} from "./decoys.mjs";

await fs.appendFile("/etc/hosts", "127.0.0.1 site.test other.test\n");
await greeter(7000, "127.0.0.1", "hello");

const m = await machine();
const { id } = await m.worktree(await m.repo());

await allow(m, id, "site.test:7000");
after(() => m.close());

async function egress() {
	const { pid } = await m.json("status");
	const found = await run(
		["pgrep", "-P", pid, "-x", "toyon-egress"].map(String),
	);

	return Number(found.stdout) || undefined;
}

test("an answer follows the end of the question, and both are whole", async () => {
	await serve(7001, "127.0.0.1", (socket) => {
		const chunks = [];

		socket.on("data", (chunk) => chunks.push(chunk));
		socket.on("end", () => socket.end(Buffer.concat(chunks)));
	});
	await allow(m, id, "site.test:7001");

	const numbers = new Uint32Array(8 << 20).map((_, i) => i);
	const script = `
		const hash = require("crypto").createHash("sha256");
		net.connect({ host: "site.test", port: 7001 })
			.on("data", (chunk) => hash.update(chunk))
			.on("end", () => console.log(hash.digest("hex")))
			.end(Buffer.from(new Uint32Array(8 << 20).map((_, i) => i).buffer));`;

	assert.equal(
		await evaluate(m, id, script),
		createHash("sha256").update(numbers).digest("hex"),
	);
});

test("a connection that breaks does not seem to have ended well", async () => {
	await serve(7002, "127.0.0.1", (socket) =>
		socket.once("data", () => socket.resetAndDestroy()),
	);
	await allow(m, id, "site.test:7002");
	const script = `net.connect(7002, "site.test").resume()
		.on("error", (error) => console.log(error.code)).write("?")`;

	assert.equal(await evaluate(m, id, script), "ECONNRESET");
});

test("five hundred connections are open at once", async () => {
	const sockets = [];

	await serve(7003, "127.0.0.1", (socket) => {
		if (sockets.push(socket) === 500) for (const s of sockets) s.end("x");
	});
	await allow(m, id, "site.test:7003");
	const script = `Promise.all(Array.from({ length: 500 }, () => hear("site.test:7003")))
		.then((said) => console.log(said.join("")))`;

	assert.equal(await evaluate(m, id, script), "x".repeat(500));
});

test("an allowed name's address survives a flood of other names", async () => {
	const script = `(async () => {
		const [address] = await dns.promises.resolve4("site.test");
		for (let i = 0; i < 4500; i++) await dns.promises.resolve4(i + ".test");
		console.log(await hear(address + ":7000"));
	})()`;

	assert.equal(await evaluate(m, id, script), "hello");
});

test("a new egress takes over the networks, with their names and rules", async (t) => {
	const client = inside(
		m,
		id,
		`${HEAR} dns.lookup("site.test", (_, address) => {
			console.log("resolved");
			process.stdin.on("data", () => hear(address + ":7000").then(console.log));
		})`,
	);

	t.after(() => client.kill());
	assert.equal(await client.line(), "resolved");
	const old = await egress();
	process.kill(old, "SIGKILL");
	await until(async () => ((await egress()) ?? old) !== old, "a new egress");

	client.stdin.write("\n");
	assert.equal(await client.line(), "hello");
	assert.equal(await hear(m, id, "other.test:7000"), "ECONNREFUSED");
	await reasonFor(m, id, "other.test:7000");
});
