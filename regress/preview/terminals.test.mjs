// Terminals in the work sandbox, and forwarded ports.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { bin, machine, until } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";
import { greeter } from "../network/decoys.mjs";
import { get, project, running, seen } from "./support.mjs";

const m = await machine(null, { env: { SHELL: "/bin/bash" } });
const { id, preview, path } = await m.worktree(
	await project(m, { run: "node app.mjs 3000" }),
);

after(() => m.close());

const call = (method, route, body) =>
	m.api(method, `/worktrees/${id}/terminals${route}`, { body });
const shell = (...args) =>
	onTerminal(m, [`${bin}/toyonctl`, "shell", id, ...args]);

async function output(number, offset = 0, wait = false) {
	const { body } = await call(
		"GET",
		`/${number}/output?offset=${offset}&wait=${wait}`,
	);
	const end = body.indexOf("\n");

	return { ...JSON.parse(body.slice(0, end)), text: body.slice(end + 1) };
}

const shown = (number, pattern) =>
	until(async () => {
		const got = await output(number);

		return pattern.test(got.text) && got;
	}, `${pattern}`);

test("a shell keeps its state and its scrollback when it is left", async () => {
	const first = shell();

	await first.shows(/Terminal 1/);
	await first.shows(/[$#] $/);
	first.type("kept=$((6 * 7)); echo in $PWD $WEB_URL\r");
	await first.shows(`in ${path} ${preview}`);
	first.type("\x1d");
	assert.equal((await first.ended).code, 0);
	await until(async () => /detached/.test(await m.ok("shell", id, "ls")));

	const second = shell();
	await second.shows(`in ${path} ${preview}`);
	second.type("exit $kept\r");
	assert.equal((await second.ended).code, 42);
});

test("a shell is inside the walls, and takes a script", async () => {
	const input = `cat app.mjs | wc -l | sed s/^/lines/; cat ${m.toyonHome}/token; false\n`;
	const { code, stdout } = await m.ctl(["shell", id], { input });

	assert.match(stdout, /lines\d+.*No such file/s);
	assert.equal(code, 1);
});

test("the API opens, types, resizes, waits for output, and closes", async () => {
	const { body: terminal } = await call("POST", "", { rows: 30, columns: 100 });
	const type = (text) => call("POST", `/${terminal.id}/input`, { text });

	await type("stty size\r");
	await shown(terminal.id, /30 100/);
	await call("POST", `/${terminal.id}/resize`, { rows: 50, columns: 132 });
	await type("stty size; sleep 70004\r");
	const { text } = await shown(terminal.id, /50 132\r\n$/);

	const next = output(terminal.id, Buffer.byteLength(text), true);
	await type("é");
	assert.equal((await next).text, "é");

	await until(() => running("70004") === 1);
	await call("DELETE", `/${terminal.id}`);
	await until(() => running("70004") === 0);
	assert.match((await type("x")).body.error, /no terminal/);
	assert.equal((await call("POST", "", { rows: 0 })).status, 400);
});

test("scrollback and the number of terminals are bounded", async () => {
	const { body: terminal } = await call("POST", "");

	await call("POST", `/${terminal.id}/input`, { text: "seq 400000\r" });
	const { offset, text } = await shown(terminal.id, /\n400000\r/);
	assert.ok(offset > 0 && text.length <= 1 << 20);

	for (let open = 1; open < 16; open++)
		assert.equal((await call("POST", "")).status, 200);
	assert.match((await call("POST", "")).body.error, /16 terminals/);
	await m.ok("sleep", id);
	assert.deepEqual((await call("GET", "")).body, []);
});

async function forward(t, port) {
	const child = m.spawn(["forward", id, port, "0", "--json"]);

	t.after(() => child.kill());
	return { child, ...JSON.parse((await once(child.stdout, "data"))[0]) };
}

test("forward puts a port on loopback alone, while it runs", async (t) => {
	await get(preview);
	const { child, port } = await forward(t, 3000);
	const url = `http://localhost:${port}`;

	assert.equal((await seen(url)).env.TOYON_WORKTREE, id);
	assert.match(
		(await m.run(["ss", "-Hltn", `sport = ${port}`])).stdout,
		/^LISTEN.* 127\.0\.0\.1:\d+ .*\n$/,
	);
	child.kill();
	await once(child, "exit");
	await assert.rejects(get(url), /ECONNREFUSED/);
});

test("forward does not lead back out to the machine, and ends with the daemon", async (t) => {
	const service = await greeter(5432, "127.0.0.1", "database");

	await m.ok("allow", "--worktree", id, "host", "localhost:5432");
	assert.match(
		(await m.ctl(["forward", id, "5432"])).stderr,
		/cannot listen on port 5432/,
	);

	const { child, port } = await forward(t, 5432);
	await assert.rejects(get(`http://localhost:${port}`));
	assert.match(
		String(await once(child.stderr, "data")),
		/nothing listens on port 5432/,
	);
	assert.equal(service.seen, 0);

	const ended = once(child, "exit");
	await m.ok("stop");
	assert.equal((await ended)[0], 1);
});
