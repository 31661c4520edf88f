// Starting and stopping the daemon from the command line, wherever it lives.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import net from "node:net";
import { test } from "node:test";
import { machine, until } from "../lib/machine.mjs";

test("commands that all start the daemon at once share one", async (t) => {
	const m = await machine(t);
	const all = await Promise.all([1, 2, 3, 4, 5].map(() => m.json("start")));

	assert.equal(new Set(all.map(({ pid }) => pid)).size, 1);
	assert.deepEqual(await m.json("status"), all[0]);
});

test("restart brings a new daemon, and stop leaves none", async (t) => {
	const m = await machine(t);
	const first = await m.json("start");

	assert.notEqual((await m.json("restart")).pid, first.pid);
	assert.deepEqual(await m.json("stop"), { stopped: true });
	assert.equal((await m.ctl(["status"])).code, 1);
	await assert.rejects(m.api("GET", "/status"), /ECONNREFUSED/);
});

test("a command starts the daemon again after it was killed", async (t) => {
	const m = await machine(t);

	process.kill((await m.json("start")).pid, "SIGKILL");
	await until(async () => (await m.ctl(["status"])).code === 1);
	assert.deepEqual(await m.json("ls"), []);
});

test("doctor says why the daemon cannot start", async (t) => {
	const m = await machine(t);
	const squatter = net.createServer().listen(m.port, "127.0.0.1");

	t.after(() => squatter.close());
	await once(squatter, "listening");
	const { code, stdout } = await m.ctl(["doctor", "--json"]);
	const [daemon, ...others] = JSON.parse(stdout);

	assert.equal(code, 1);
	assert.equal(daemon.ok, false);
	assert.match(daemon.detail, new RegExp(`${m.port}`));
	assert.deepEqual(
		others.map(({ name, ok }) => [name, ok]),
		[
			["git", true],
			["bubblewrap", true],
		],
	);
});

test("logs shows the last lines, then follows across a new file", async (t) => {
	const m = await machine(t);
	const log = await m.write(".toyon/daemon.log", "one\ntwo\nthree\x1b[2J\n");
	let seen = "";

	assert.equal(await m.ok("logs", "-n", "2"), "two\nthree^[[2J");
	assert.equal(await m.ok("logs", "-n0"), "");
	assert.deepEqual(await m.json("logs", "-n1"), { line: "three\x1b[2J" });

	m.spawn(["logs", "-fn", "3"]).stdout.on("data", (text) => {
		seen += text;
	});
	await until(() => seen.includes("three"));
	await fs.appendFile(log, "four\n");
	await fs.rename(log, `${log}.old`);
	await fs.writeFile(log, "five\n");
	await until(() => seen.endsWith("four\nfive\n"));
});

async function worksIn(m) {
	const { id, path } = await m.worktree(await m.repo({ name: "My Projé" }));
	const { code, stderr } = await m.sh(id, "echo hi >made && git status");

	assert.equal(code, 0, stderr);
	assert.ok(existsSync(`${path}/made`));
	assert.match(await m.ok("diff", id), /^\+hi$/m);
}

test("TOYON_HOME may be far longer than a socket's address", async (t) => {
	const m = await machine(t);

	m.env.TOYON_HOME = `${m.dir}/${"long ".repeat(40)}/${"é".repeat(100)}`;
	await worksIn(m);
});

test("the home may be a symbolic link", async (t) => {
	const m = await machine(t);

	await fs.symlink(m.home, `${m.dir}/link`);
	m.env.HOME = `${m.dir}/link`;
	delete m.env.TOYON_HOME;
	await worksIn(m);
});
