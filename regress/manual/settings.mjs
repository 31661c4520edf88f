// How to run the examples that are files: a project's settings, and agents.json.

import assert from "node:assert/strict";
import fs from "node:fs";
import { said, turn } from "../lib/agents.mjs";
import {
	bin,
	isRoot,
	nodeModules,
	root,
	succeeded,
	until,
} from "../lib/machine.mjs";
import { get, packages } from "../preview/support.mjs";
import { desk } from "./desk.mjs";

const POSTGRES = "/usr/lib/postgresql/15/bin";

// PostgreSQL refuses to run as root, so for it root goes by another's id.
const NOT_ROOT = isRoot
	? ["unshare", "--map-user=nobody", "--map-group=nogroup"]
	: [];

const packageJson = (more) =>
	JSON.stringify({ scripts: { dev: "tail -f /dev/null", test: ":" }, ...more });

// A worktree that these settings have set up, with nothing in them passed over.
async function setUp(m, text, files = {}, untracked = {}) {
	const repo = await m.repo({
		files: { "toyon.json": text, "package.json": packageJson(), ...files },
	});

	for (const [name, content] of Object.entries(untracked))
		await m.write(`${repo}/${name}`, content);
	const { settings } = await m.json("open", "--yes", "--no-browser", repo);
	assert.deepEqual(settings.remarks, []);

	const id = await m.ok("new", "--project", repo);
	await m.ok("wait", id);
	return m.json("show", id);
}

// The project's package of that name leads to the one that the set-up fetched.
async function withVite(t, text) {
	const m = await desk(t);
	const { id, preview, project } = await setUp(m, text, {
		"index.html": "<h1>Shop</h1>",
		"package.json": packageJson({ devDependencies: { vite: "file:vite" } }),
		"vite/package.json": '{"name": "vite", "version": "1.0.0", "bin": "run"}',
		"vite/run": `#!/bin/sh\nexec "${packages}/.bin/vite" "$@"\n`,
	});

	await m.ok("allow", "--project", project, "read", packages);
	assert.match((await get(preview)).text, /@vite\/client[\s\S]*Shop/);
	await m.ok("check", id);
}

async function ordinaryDesk(t) {
	const m = await desk(t);

	m.must = async (...argv) =>
		succeeded(await m.run([...NOT_ROOT, ...argv]), argv.join(" "));
	await m.must(`${bin}/toyonctl`, "start");
	return m;
}

const query = (m, id, sql) => m.sh(id, `psql "$DATABASE_URL" -Atc '${sql}'`);

async function withMachinesPostgres(t, text) {
	const m = await ordinaryDesk(t);
	const control = (...args) =>
		m.must(`${POSTGRES}/pg_ctl`, "-Ddata", "-llog", ...args);
	const psql = (sql, database = "postgres") =>
		m.must("psql", "-h", m.dir, "-Atc", sql, database);

	await m.must(`${POSTGRES}/initdb`, "-N", "-Atrust", "data");
	await control("start", "-o", `-F -k ${m.dir}`);

	// If it were killed, its shared memory would outlast the test.
	try {
		await psql("create database app_dev");
		await psql("create table kept as select 7", "app_dev");

		const { id } = await setUp(m, text);
		assert.equal((await query(m, id, "table kept")).stdout, "7\n");
		await m.ok("rm", "--force", id);
		assert.ok(!(await psql("select datname from pg_database")).includes(id));
	} finally {
		await control("stop");
	}
}

async function withOwnPostgres(t, text) {
	const m = await ordinaryDesk(t);
	const { id } = await setUp(m, text);

	await m.ok("ps", id);
	await until(async () => (await query(m, id, "select 7")).stdout === "7\n");
}

async function withSqlite(t, text) {
	const { path } = await setUp(await desk(t), text, {}, { "db.sqlite3": "7" });

	assert.equal(fs.readFileSync(`${path}/db.sqlite3`, "utf8"), "7");
}

async function withDocker(t, text) {
	const m = await desk(t);

	await m.ok("ps", (await setUp(m, text)).id);
	await until(
		() => fs.existsSync(`${m.home}/docker.calls`) && m.read("docker.calls"),
	);
	assert.equal(m.calls("docker")[0], "compose up db");
}

async function withOwnAgent(t, text) {
	const m = await desk(t);
	const fixtures = `${root}/regress/fixtures`;
	const repo = await m.repo();

	await m.write(
		"src/mine/bin/mine",
		`#!/bin/sh\n[ "$1" = --acp ] && exec node "${fixtures}/agent.mjs"\n`,
		{ mode: 0o755 },
	);
	await m.write(".toyon/agents.json", text);
	const { id } = await m.worktree(repo, "--agent", "mine");
	for (const path of [fixtures, nodeModules])
		await m.ok("allow", "--project", repo, "read", path);

	assert.match(said(await turn(m, id, "Hello.")), /Hello\./);
	assert.match(await m.ok("walls", id), /api\.example\.com/);
	assert.ok((await m.json("agents")).find((a) => a.id === "claude").signedIn);
}

export const SETTINGS = [
	["toyon.json.5", /vite/, withVite],
	["toyon.json.5", /createdb/, withMachinesPostgres],
	["toyon.json.5", /initdb/, withOwnPostgres],
	["toyon.json.5", /sqlite/, withSqlite],
	["toyon.json.5", /docker/, withDocker],
	["toyon.7", /"mine"/, withOwnAgent],
];
