// Dev servers: when they start and stop, and what is said when they fail.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { only, said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, root, succeeded, until } from "../lib/machine.mjs";
import { greeter } from "../network/decoys.mjs";
import { get, project, running, seen, serverIn, servers } from "./support.mjs";

const PAGE = { headers: { accept: "text/html" } };

const m = await machine();

after(() => m.close());
await scriptedAgent(m);

const worktree = async (settings, files) =>
	m.worktree(await project(m, settings, files), "--agent", "scripted");

test("a project with no server has no preview", async () => {
	const { id, preview } = await worktree({});

	assert.equal(preview, null);
	assert.deepEqual(await m.json("ps", id), []);
	assert.match(
		(await m.ctl(["ps", id, "logs", "web"])).stderr,
		/no server "web"/,
	);
});

test("servers start when looked at, after setup, and say so meanwhile", async () => {
	const { id, preview, path } = await worktree({
		setup: "until [ -e go ]; do sleep 0.05; done; touch done",
		run: { web: "test -e done && node app.mjs" },
	});

	await m.ok("exec", "--now", id, "--", "true");
	assert.equal((await servers(m, id))[0].state, "stopped");

	const waiting = await get(preview, "/", PAGE);
	assert.equal(waiting.status, 503);
	assert.match(
		waiting.text,
		/http-equiv="refresh".*is starting.*being set up/s,
	);

	const held = get(preview);
	await fs.writeFile(`${path}/go`, "");
	assert.equal((await held).status, 200);
	assert.equal((await servers(m, id))[0].failures, 0);
});

test("a server that ignores $PORT is found where it listens", async () => {
	const { id } = await worktree({
		run: {
			first: "node app.mjs 3000 127.0.0.1",
			six: "node --inspect app.mjs 9300 ::1",
			detached: "(setsid node app.mjs 3002 &); sleep 1d",
			any: "node app.mjs 0",
		},
	});

	for (const { name, url } of await m.json("ps", id))
		assert.equal((await seen(url)).env.TOYON_SERVER, name);
	assert.deepEqual(
		(await servers(m, id)).slice(0, 3).map((s) => s.listening),
		[3000, 9300, 3002],
	);
	assert.match(await m.ok("ps", id), /^six +running +9300 +http/m);
	await m.ok("sleep", id);
});

test("of several servers under one command, the preview is the one of pages", async () => {
	const { id, preview, path } = await worktree(
		{ run: "node vite.mjs 5555 & node app.mjs 3001" },
		{
			"vite.mjs": `import fs from "node:fs";
				while (!fs.existsSync("api-is-up"))
					await new Promise((resolve) => setTimeout(resolve, 20));
				await import("./app.mjs");`,
		},
	);

	await get(preview, "/?toyon-port=3001-1");
	await m.write(`${path}/api-is-up`, "");
	await until(
		async () => (await seen(preview)).headers.host === "localhost:5555",
		"the pages' port",
	);
	await m.ok("sleep", id);
});

test("a crash is followed by another try, and the log is bounded", async () => {
	const { id, preview } = await worktree({ run: "node app.mjs" });
	const { pid } = await seen(preview);
	const [{ log }] = await servers(m, id);

	await get(preview, "/shout");
	await get(preview, "/die");
	await until(async () => (await get(preview)).status === 200);
	assert.notEqual((await seen(preview)).pid, pid);

	await until(async () =>
		/status 3.*listening/s.test(await fs.readFile(log, "utf8")),
	);
	assert.ok((await fs.stat(log)).size <= 1 << 20);
	assert.match(
		await m.ok("ps", id, "logs", "web"),
		/the end\n.*status 3\n.*starting: node app.mjs\nlistening$/,
	);
	assert.match(
		(await m.sh(id, `tail ${log}`, { agent: true })).stdout,
		/listening/,
	);
	assert.notEqual((await m.sh(id, `echo >>${log}`, { agent: true })).code, 0);
	assert.notEqual((await m.sh(id, `cat ${log}`)).code, 0);
});

test("each try waits longer than the last", async () => {
	const { id, path } = await worktree({ run: "date +%s%3N >>tries; exit 1" });

	await m.ok("ps", id);
	await until(async () => (await servers(m, id))[0].failures >= 4);
	const times = (await fs.readFile(`${path}/tries`, "utf8")).split("\n");
	for (const [i, least] of [250, 500, 1000].entries())
		assert.ok(times[i + 1] - times[i] >= least - 10);
	await m.ok("sleep", id);
});

test("the agent is told where things are, and its mending is tried after its turn", async () => {
	const { id, preview } = await worktree({
		run: "node mended.mjs || echo '<b>broken'",
	});
	const crashed = await until(async () => {
		const reply = await get(preview, "/", PAGE);

		return reply.status === 502 && reply;
	});

	assert.match(
		crashed.text,
		/http-equiv="refresh".*crashed.*Cannot find module.*&#60;b&#62;broken/s,
	);
	await turn(m, id, script({ run: "cp app.mjs mended.mjs" }));
	assert.equal((await get(preview)).status, 200);

	await turn(m, id, "again");
	const notes = only(await m.events(id), "context");
	assert.equal(notes.length, 1);
	for (const place of [preview, (await servers(m, id))[0].log])
		assert.ok(said(notes, "context").includes(place));
});

test("a failure names the wall, and allowing it is all that it takes", async () => {
	await greeter(5432, "127.0.0.1", "database");
	const secret = await m.write("shared/settings.txt", "here\n");
	const { id, preview } = await worktree(
		{ run: `node database.mjs && cat ${secret} && node app.mjs` },
		{
			"database.mjs": `(await import("node:net")).connect(5432, "127.0.0.1", process.exit)`,
		},
	);
	const advised = (advice) =>
		until(async () => (await get(preview)).text.includes(advice), advice);

	await advised("toyonctl allow host localhost:5432");
	await m.ok("allow", "--worktree", id, "host", "localhost:5432");
	await advised(`toyonctl allow read ${secret}`);
	await m.ok("allow", "--worktree", id, "read", secret);
	await until(async () => (await get(preview)).status === 200);

	// New walls are no crash.
	await m.ok("allow", "--worktree", id, "read", `${m.home}/shared`);
	assert.equal((await get(preview)).status, 200);
});

test("nothing survives a restart, a sleep or a removal", async () => {
	const stubborn = `(trap '' TERM; setsid sleep 70001 &); node app.mjs`;
	const { id, preview, path } = await worktree({ run: stubborn });

	await get(preview);
	await m.ok("ps", id, "restart", "web");
	await get(preview);
	assert.equal(running("70001"), 1);

	await m.ok("sleep", id);
	assert.equal(running("70001"), 0);
	await serverIn(m, id, "web", "stopped");

	assert.equal((await get(preview)).status, 200);
	await m.ok("rm", "--force", id);
	assert.equal(running("70001"), 0);
	assert.equal((await get(preview)).status, 404);
	await assert.rejects(fs.stat(`${path}/../logs`));
});

test('"sandbox": false runs once, from the main checkout, and only as approved', async () => {
	const cmd =
		"pwd >>~/ran; (setsid sleep 70002 &); node app.mjs $PORT 127.0.0.1";
	const settings = (line) => ({
		env: { STEER: "1" },
		run: { db: { cmd: line, sandbox: false } },
	});
	const repo = await project(m, settings(cmd));
	const [a, b] = [await m.worktree(repo), await m.worktree(repo)];
	const ran = () => fs.readFile(`${m.home}/ran`, "utf8");

	for (const file of [`${repo}/toyon.json`, `${a.path}/toyon.json`])
		await fs.writeFile(file, JSON.stringify(settings("echo edited >>~/ran")));
	await m.ok("open", "--no-browser", repo);
	assert.match(await m.ok("ps", a.id), /\(NO SANDBOX\) pwd/);
	assert.equal((await m.json("ps", b.id))[0].sandbox, false);

	const { stdout } = await until(async () => {
		const result = await m.sh(b.id, "curl -sf $DB_URL");

		return result.code === 0 && result;
	});
	const { STEER, TOYON_WORKTREE, PORT, DB_PORT } = JSON.parse(stdout).env;
	assert.deepEqual([STEER, TOYON_WORKTREE], [undefined, undefined]);
	assert.equal(DB_PORT, PORT);
	assert.equal(await ran(), `${repo}\n`);
	assert.match(await m.ok("ps", a.id, "logs", "db"), /with no sandbox: pwd/);

	await m.ok("sleep", a.id);
	assert.equal((await servers(m, b.id))[0].state, "running");
	await m.ok("sleep", b.id);
	await serverIn(m, b.id, "db", "stopped");
	await until(() => running("70002") === 0);
});

test("servers sleep when nobody has looked for two hours, until the next look", async (t) => {
	const hasty = await machine(t);
	const library = `${hasty.dir}/short-hours.so`;
	const source = `${root}/regress/preview/short-hours.c`;

	succeeded(
		await hasty.run([
			"cc",
			"-D_GNU_SOURCE",
			"-shared",
			"-fPIC",
			"-o",
			library,
			source,
		]),
		"cc",
	);
	hasty.env.LD_PRELOAD = library;

	const { id, preview } = await hasty.worktree(
		await project(hasty, { run: "sleep 70004 & node app.mjs" }),
	);
	const answers = () =>
		until(async () => (await get(preview, "/", PAGE)).status === 200);

	await answers();
	await serverIn(hasty, id, "web", "stopped");
	assert.equal(running("70004"), 0);
	await answers();
});

test("no server outlives the daemon", async () => {
	const { id } = await worktree({
		run: { web: "sleep 70003", db: { cmd: "sleep 70003", sandbox: false } },
	});

	await m.ok("ps", id);
	await until(() => running("70003") === 2);
	await m.ok("stop");
	assert.equal(running("70003"), 0);
});

test("a change of the files restarts the servers that ask for that", async () => {
	const cmd = "node app.mjs";
	const { id, preview } = await worktree({
		run: { web: { cmd, restart: true }, other: cmd },
	});
	const other = preview.replace("//web-", "//other-");
	const pidAt = async (url) => (await seen(url).catch(() => ({}))).pid;
	const [built, kept] = [await pidAt(preview), await pidAt(other)];

	await turn(m, id, script({ run: "touch new" }));
	await until(
		async () => ((await pidAt(preview)) ?? built) !== built,
		"a restart",
	);
	assert.equal(await pidAt(other), kept);
});
