// The settings card: what it lists, and what each answer does.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bin, until } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";
import { greeter, hear } from "../network/decoys.mjs";
import { has, read, shared } from "./support.mjs";

const m = await shared({ env: { MY_KEY: "from the daemon" } });
const stateOf = async ({ id }) => (await m.json("show", id)).state;

test("a repository with nothing to list needs no card", async () => {
	const repo = await m.project({
		"package.json": {},
		".claude/settings.json": { permissions: { allow: [] } },
	});

	assert.equal(await m.offer(repo), null);
	assert.equal(await stateOf(await m.fresh(repo)), "idle");
});

test("one card lists commands, hooks, copies, hosts and a shared database", async () => {
	const hook = { hooks: [{ type: "command", command: "./format.sh" }] };
	const repo = await m.project(
		{
			"toyon.json": {
				setup: "make deps\nServers:",
				run: { web: "serve", db: { cmd: "compose up", sandbox: false } },
				land: { route: "push" },
				afterLand: "migrate",
			},
			".claude/settings.json": {
				hooks: { Stop: [hook] },
				enabledPlugins: { "lint@market": true },
			},
			".claude/agents/helper.md": "---\nhooks:\n  Stop: x\n---\n",
			".mcp.json": { mcpServers: { docs: { command: "npx", args: ["d"] } } },
			".codex/config.toml": '[mcp_servers.sql]\ncommand = "sqlmcp"\n',
			".opencode/plugins/notify.js": "export default 1",
			"package-lock.json": `{
				"resolved": "https://npm.corp.test/a.tgz",
				"resolved": "https://registry.npmjs.org/b.tgz",
				"url": "https://sponsor.test/me" }`,
		},
		{
			".env": "DATABASE_URL=postgres://me:hunter2@localhost/app\n",
			".env.production": "DATABASE_URL=postgres://live.corp.test/app\n",
		},
	);

	// What is committed is what worktrees get.
	fs.rmSync(`${repo}/.mcp.json`);
	const { text, kind, options } = await m.offer(repo);

	assert.deepEqual([kind, options], ["settings", ["approve", "decline"]]);
	for (const line of [
		/^ {2}make deps\S+Servers:$/m,
		/^ {2}web: serve$/m,
		/NO SANDBOX.*db: compose up/,
		/pushed, with your credentials/,
		/^ {2}migrate$/m,
		/hook on Stop: \.\/format\.sh/,
		/lint@market/,
		/\.claude\/agents\/helper\.md/,
		/MCP server docs: npx d/,
		/mcp_servers\.sql.*sqlmcp/,
		/\.opencode\/plugins\/notify\.js/,
		/^ {2}\.env$/m,
		/localhost:5432 \(\.env\)/,
		/npm\.corp\.test.* \(package-lock\.json\)/,
		/share one database, by DATABASE_URL in \.env;/,
	])
		assert.match(text, line);
	assert.doesNotMatch(text, /hunter2|sponsor|npmjs|live\.corp/);
	assert.ok((await m.ok("open", repo)).includes(text));
});

test("the card calls a database shared only if it is", async () => {
	const url = (rest) => ({ DATABASE_URL: `postgres://localhost${rest}` });
	const outside = { cmd: "compose up", sandbox: false };

	for (const [shared, env, db] of [
		[true, { NAME: "app", ...url("/$NAME") }],
		[false, { NAME: "app_$TOYON_WORKTREE", ...url("/$NAME") }],
		[true, url(":$DB_PORT/app"), outside],
		[false, url(":$DB_PORT/app"), "postgres -p $PORT"],
	]) {
		const repo = await m.project({ "toyon.json": { env, run: { db } } });
		const { text } = await m.offer(repo);

		assert.equal(text.includes("share one database"), shared, text);
	}
});

test("the card says when a server's variable overrides an env file's", async () => {
	const run = { redis: "redis-server", db: "postgres", web: "serve" };
	const repo = await m.project(
		{ "toyon.json": { run, env: { DB_PORT: 5432 } } },
		{ ".env": "REDIS_URL=redis://localhost\nDB_PORT=5432\n" },
	);
	const { text } = await m.offer(repo);

	assert.match(text, /server redis sets REDIS_URL.* in \.env/);
	assert.doesNotMatch(text, /server (db|web) sets/);
});

test("nothing runs, opens or is copied before the answer, even over a restart", async () => {
	await greeter(5432, "127.0.0.1", "postgres");
	const repo = await m.project(
		{ "toyon.json": { setup: "cp .env seen" } },
		{ ".env": "DATABASE_URL=postgres://localhost/app\n" },
	);
	const w = await m.fresh(repo);

	assert.equal(w.state, "waiting");
	await m.ok("restart");
	await m.ok("wait", w.id);
	assert.equal(await stateOf(w), "waiting");
	assert.notEqual(await hear(m, w.id, "localhost:5432"), "postgres");
	assert.ok(!has(w, "seen") && !has(w, ".env"));

	await m.ok("answer", (await m.card(repo)).id, "approve");
	await m.ok("wait", w.id);
	assert.match(read(w, "seen"), /DATABASE_URL/);
	assert.equal(await hear(m, w.id, "localhost:5432"), "postgres");
});

test("after decline worktrees work and nothing runs, until open asks again", async () => {
	const repo = await m.project(
		{ "toyon.json": { setup: "touch ran", env: { A: "set" } } },
		{ ".env": "A=1" },
	);
	const first = await m.fresh(repo);

	await m.ok("answer", (await m.card(repo)).id, "decline");
	for (const w of [first, await m.fresh(repo)]) {
		await m.ok("wait", w.id);
		assert.equal((await m.sh(w.id, "echo $A")).stdout, "\n");
		assert.ok(!has(w, "ran") && !has(w, ".env"));
	}
	assert.equal(await m.card(repo), undefined);
	assert.match((await m.ctl(["setup", first.id])).stderr, /declined/);

	await m.ok("answer", (await m.offer(repo)).id, "approve");
	await m.ok("setup", first.id);
	assert.ok(has(first, "ran") && has(first, ".env"));
});

test("an edit counts only once it is approved, and only as it was shown", async () => {
	const notes = await m.write("notes/a", "private");
	const repo = await m.project({ "toyon.json": { setup: "touch old" } });
	const edit = (settings) =>
		m.write(`${repo}/toyon.json`, JSON.stringify(settings));
	const probe = async ({ id }) =>
		(await m.sh(id, `cat ${notes}; echo $MY_KEY`)).stdout;

	await m.ok("open", "--yes", repo);
	await edit({ setup: "touch new" });
	const outdated = await m.offer(repo);

	await edit({ setup: "touch old", allow: { read: "~/notes", env: "MY_KEY" } });
	const w = await m.fresh(repo);
	const card = await m.card(repo);

	await m.ok("wait", w.id);
	assert.ok(has(w, "old"));
	assert.equal(await probe(w), "\n");
	assert.match(card.text, /^\+ .*\/notes$/m);
	assert.match(card.text, /^ {2}touch old$/m);
	assert.equal((await m.ctl(["answer", outdated.id, "approve"])).code, 1);

	await m.ok("answer", card.id, "approve");
	assert.equal(await probe(w), "privatefrom the daemon\n");

	await edit({});
	assert.equal(await m.offer(repo), null);
	assert.equal(await probe(w), "\n");
});

test("settings cannot open Toyon's own folder or port", async () => {
	const allow = { read: [m.toyonHome, "~/.gitconfig"] };
	const repo = await m.project({ "toyon.json": { allow } });
	const { detail, text } = await m.offer(repo);

	assert.deepEqual(detail.settings.allow.read, [`${m.home}/.gitconfig`]);
	assert.match(text, /no rule can open/);

	await m.write(
		`${repo}/toyon.json`,
		JSON.stringify({ allow: { hosts: `localhost:${m.port}` } }),
	);
	assert.match((await m.ctl(["open", "--yes", repo])).stderr, /own API/);
});

test("the ports of a monorepo's own servers are not offered as the machine's", async () => {
	const dev = (dev) => ({ scripts: { dev } });
	const ports = [3000, 3001, 4000, 9000];
	const repo = await m.project(
		{
			"package.json": { workspaces: ["apps/*"] },
			"apps/web/package.json": dev("next dev"),
			"apps/docs/package.json": dev("vite --port=3001"),
			"apps/api/package.json": dev("node index.js"),
		},
		{
			"apps/api/.env": "PORT=4000\n",
			".env": ports.map((n) => `AT_${n}=http://127.0.0.1:${n}/\n`).join(""),
		},
	);
	const { detail, text } = await m.offer(repo);

	assert.deepEqual(Object.keys(detail.hosts), ["localhost:9000"]);
	assert.match(text, /localhost:3001 in \.env is taken for the project's own/);
});

test("an env file's API is the project's own only if it starts several servers", async () => {
	const offered = async (dev) => {
		const repo = await m.project(
			{ "package.json": { scripts: { dev } } },
			{
				".env":
					"VITE_API_URL=http://localhost:3001\nSUPABASE_URL=http://localhost:54321\n",
			},
		);

		return Object.keys((await m.offer(repo)).detail.hosts);
	};

	assert.deepEqual(await offered("concurrently a b"), ["localhost:54321"]);
	assert.deepEqual(await offered("vite"), [
		"localhost:3001",
		"localhost:54321",
	]);
});

test("a list of hosts in the settings keeps the env files' hosts closed", async () => {
	const repo = await m.project(
		{ "toyon.json": { allow: { hosts: ["api.corp.test"] } } },
		{ ".env": "LIVE=https://live.corp.test/v1\n" },
	);
	const walls = await m.ok("walls", (await m.ready(repo)).id);

	assert.match(walls, /api\.corp\.test.*approved with/);
	assert.doesNotMatch(walls, /live\.corp/);
});

test("a terminal is asked, by open and by new", async () => {
	const files = { "toyon.json": { setup: "touch ran" } };

	for (const [command, key, ran] of [
		[["open"], "n", false],
		[["new", "--project"], "y", true],
	]) {
		const repo = await m.project(files);
		const screen = onTerminal(m, [`${bin}/toyonctl`, ...command, repo]);

		await screen.shows(/touch ran[\s\S]*Approve these settings\?/);
		screen.type(`${key}\n`);
		assert.equal((await screen.ended).code, 0);
		await until(async () => (await m.card(repo)) === undefined);

		const w = await m.fresh(repo);
		await m.ok("wait", w.id);
		assert.equal(has(w, "ran"), ran);
	}
});

test("a mistake stops open and new, and a strange key is pointed out", async () => {
	const repo = await m.project({ "toyon.json": '{\n\n"chek": "true"}' });

	for (const command of [["open"], ["new", "--project"]]) {
		const { code, stderr } = await m.ctl([...command, repo]);

		assert.equal(code, 1);
		assert.match(stderr, /toyon\.json:3: "chek".*did you mean "check"/);
	}
	await m.write(`${repo}/toyon.json`, '{"colour": 1}');
	assert.match((await m.ctl(["open", repo])).stderr, /"colour" is not a/);
});

test("the local file lies over the shared one, or over the guess", async () => {
	const local = {
		".toyon/settings.local.json": { env: { B: 3 }, check: null },
	};
	const settingsOf = async (files) =>
		(await m.offer(await m.project(files, local))).detail.settings;

	assert.deepEqual(
		await settingsOf({
			".toyon/settings.json": { env: { A: "1", B: "2" }, check: "x" },
		}),
		{ env: { A: "1", B: "3" } },
	);
	assert.deepEqual(await settingsOf({ "go.mod": "module x" }), {
		setup: ["go mod download"],
		run: {},
		env: { B: "3" },
	});
});
