// Setup and teardown.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { only, said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { finished, until } from "../lib/machine.mjs";
import { running } from "../preview/support.mjs";
import { has, read, shared } from "./support.mjs";

const TOKEN = "made-up-token-7d1e";
const GATE = "touch waiting; until test -e go; do sleep 0.05; done";

const m = await shared({ env: { CORP_TOKEN: `${TOKEN}-variable` } });
const settings = (value, more) => m.project({ "toyon.json": value, ...more });
const release = (w) => m.write(`${w.path}/go`, "");

await scriptedAgent(m);

test("a message sent during setup starts the agent after it", async () => {
	const repo = await settings({ setup: [GATE, "echo installed >log"] });
	const text = script({ run: "echo agent >>log" });
	const w = await m.worktree(repo, "--agent", "scripted", text);

	await until(() => has(w, "waiting"));
	await m.ok("send", w.id, script({ run: "echo again >>log" }));
	assert.equal((await m.json("show", w.id)).state, "preparing");
	assert.ok(!has(w, "log"));

	await release(w);
	await m.ok("wait", w.id);
	assert.equal(read(w, "log"), "installed\nagent\nagain\n");
});

test("exec waits for setup unless told not to, and runs even if it fails", async () => {
	const w = await m.worktree(
		await settings({ setup: [GATE, "echo installed >log", "test -e ok"] }),
	);
	const waiting = m.spawn(["exec", w.id, "--", "cat", "log"]);
	const outcome = finished(waiting);

	await once(waiting.stderr, "data");
	assert.equal(await m.ok("exec", "--now", w.id, "--", "echo", "in"), "in");
	await release(w);

	const { stdout, stderr } = await outcome;
	assert.equal(stdout, "installed\n");
	assert.match(stderr, /Waiting for setup.*--now.*setup failed/s);

	await m.sh(w.id, "touch ok");
	await m.ok("setup", w.id);
	assert.equal((await m.sh(w.id, "true")).stderr, "");
});

test("a restart goes on from the command that was cut short", async () => {
	const setup = ["echo one >>log", GATE, "echo three >>log"];
	const w = await m.worktree(await settings({ setup }));

	await until(() => has(w, "waiting"));
	await m.ok("restart");
	await release(w);
	await m.ok("wait", w.id);
	assert.equal(read(w, "log"), "one\nthree\n");
});

test("so does a setup whose sandbox dies with toyon-sandboxd", async () => {
	const w = await m.worktree(await settings({ setup: [GATE, "touch later"] }));
	const { pid } = await m.json("status");

	await until(() => has(w, "waiting"));
	const child = await m.run(["pgrep", "-P", pid, "toyon-sandboxd"]);

	process.kill(Number.parseInt(child.stdout, 10), "SIGKILL");
	await release(w);
	await m.ok("wait", w.id);
	assert.ok(has(w, "later"));
});

test("setup alone sees the main checkout, read-only, and the tokens", async () => {
	const look = `cat "$TOYON_ROOT/data" ~/.npmrc; echo $CORP_TOKEN $DB`;

	await m.write(
		".npmrc",
		`@corp:registry=https://npm.corp.test/
//npm.corp.test/:_authToken=${TOKEN}
//other.corp.test/:_authToken=for-another-project
//registry.npmjs.org/:_authToken=for-publishing\n`,
	);
	const repo = await m.project(
		{
			"toyon.json": {
				setup: [`(${look}) >/tmp/seen`, '! touch "$TOYON_ROOT/planted"'],
				env: { DB: "app_$TOYON_WORKTREE$UNKNOWN" },
			},
			"package.json": { dependencies: { "@corp/ui": "1" } },
			".yarnrc.yml": `npmAuthToken: \${CORP_TOKEN}`,
		},
		{ data: "fixtures\n" },
	);
	const { text } = await m.offer(repo);

	assert.match(text, /setup alone:\n.*CORP_TOKEN.*\n.*npm\.corp\.test/);
	assert.ok(!text.includes(TOKEN));

	const w = await m.ready(repo, "--agent", "scripted");
	const seen = (await m.sh(w.id, "cat /tmp/seen")).stdout;

	assert.match(seen, /^fixtures$/m);
	assert.ok(seen.includes(`_authToken=${TOKEN}\n`));
	assert.ok(seen.includes(`${TOKEN}-variable app_${w.id}$UNKNOWN`));
	assert.doesNotMatch(seen, /for-another-project|for-publishing/);

	for (const agent of [false, true]) {
		const { stdout } = await m.sh(w.id, `TOYON_ROOT=${repo}; ${look}`, {
			agent,
		});

		assert.ok(stdout.includes(`app_${w.id}`));
		assert.ok(!stdout.includes(TOKEN) && !stdout.includes("fixtures"));
	}
});

test("setup is held by the same walls as other work", async () => {
	const secret = await m.write("secret", "x");
	const setup = [
		"touch plain",
		"! echo x >.mcp.json",
		`! cat ${secret}`,
		`! cat ${m.toyonHome}/token`,
		'! cat "$TOYON_ROOT/.git/config"',
	];

	assert.ok(has(await m.ready(await settings({ setup })), "plain"));
});

test("a failed setup shows its last lines and the wall, and stops no message", async () => {
	const fetcher = `await fetch("https://cdn.corp.test").catch(() => {});`;
	const repo = await settings(
		{ setup: [`node get.mjs; seq 500; ${GATE}; test -e ok`, "touch later"] },
		{ "get.mjs": fetcher },
	);
	const w = await m.worktree(repo, "--agent", "scripted");

	await until(async () => only(await m.events(w.id), "refusal").length > 0);
	await release(w);
	const { code, stderr } = await m.ctl(["wait", w.id]);
	const { state, error } = await m.json("show", w.id);

	assert.deepEqual([code, state], [1, "failed"]);
	assert.match(stderr, /exited with status 1/);
	assert.match(error, /499\n +500\n.*toyonctl allow host cdn\.corp\.test/);
	assert.doesNotMatch(error, /\b400\b/);
	assert.ok(!has(w, "later"));
	const rows = await turn(m, w.id, script({ say: "Hi" }));
	assert.equal(said(rows), "Hi");

	await m.ok("restart");
	assert.equal((await m.json("show", w.id)).setupFailed, true);
	assert.equal((await m.ctl(["setup", w.id])).code, 1);
	await m.write(`${w.path}/ok`, "");
	await m.ok("setup", w.id);
	assert.ok(has(w, "later"));
	assert.equal((await m.json("show", w.id)).state, "idle");
});

test("a failed setup names the file that a wall kept from it, and show has its lines", async () => {
	const hidden = await m.write("notes.txt", "");
	const w = await m.worktree(
		await settings({ setup: `cat ${hidden}; touch "$TOYON_ROOT/new"` }),
	);

	assert.equal((await m.ctl(["wait", w.id])).code, 1);
	const shown = await m.ok("show", w.id);

	assert.match(
		shown,
		new RegExp(`^ +The sandbox hides.*allow read ${hidden}$`, "m"),
	);
	assert.match(
		shown,
		/^ +Only setup sees the main checkout, and cannot write/m,
	);
});

test("teardown runs when a removal is certain, and its failure stops nothing", async () => {
	const log = await m.write("outside/log", "");
	const repo = await settings({
		teardown: ["touch junk; exit 3", `echo $TOYON_WORKTREE >>${log}`],
		allow: { write: "~/outside" },
	});
	const w = await m.ready(repo);

	await m.write(`${w.path}/work`, "");
	assert.equal((await m.ctl(["rm", w.id])).code, 1);
	assert.equal(fs.readFileSync(log, "utf8"), "");

	fs.rmSync(`${w.path}/work`);
	const { code, stderr } = await m.ctl(["rm", w.id]);

	assert.equal(code, 0);
	assert.match(stderr, /teardown failed.*status 3/);
	assert.equal(fs.readFileSync(log, "utf8"), `${w.id}\n`);
});

test("a worktree can be removed during its setup, and while it waits", async () => {
	const repo = await settings({ setup: GATE });
	const waiting = await m.fresh(repo);

	await m.ok("rm", waiting.id);
	const busy = await m.worktree(repo);

	await until(() => has(busy, "waiting"));
	await m.ok("rm", "--force", busy.id);
	await until(() =>
		fs
			.readdirSync(`${m.toyonHome}/worktrees`)
			.every((name) => !name.startsWith(busy.id)),
	);
});

test("the agent is told of the check", async () => {
	const repo = await settings({ check: "true the-check" });
	const { id } = await m.ready(repo, "--agent", "scripted");

	assert.match(
		said(await turn(m, id, script({ notes: true }))),
		/true the-check/,
	);
});

test("Python's leavings are no changes, unless the project wants them", async () => {
	const files = ".venv/pyvenv.cfg a/__pycache__/b.pyc kept.egg-info/c";
	const repo = await m.project({
		".gitignore": "!kept.egg-info/\n",
		"toyon.json": {
			setup: `for f in ${files}; do install -D /dev/null $f; done`,
		},
	});
	const { id } = await m.ready(repo);

	assert.deepEqual(
		(await m.json("changes", id)).files.map(({ path }) => path),
		["kept.egg-info/c"],
	);
});

test("what only looks like Python's leavings is work, and is not lost", async () => {
	const tracked = ["app.egg-info/PKG-INFO", ".venv/notes"];
	const fixture = "tests/data/new.egg-info/PKG-INFO";
	const repo = await m.project({ [tracked[0]]: "old", [tracked[1]]: "old" });
	const w = await m.ready(repo);
	const all = [...tracked, fixture].sort();

	for (const file of all) await m.write(`${w.path}/${file}`, "new");
	assert.deepEqual(
		(await m.json("changes", w.id)).files.map(({ path }) => path).sort(),
		all,
	);
	assert.match((await m.ctl(["rm", w.id])).stderr, /uncommitted changes/);

	await m.write(`${w.path}/src/app.egg-info/by-hand`, "kept");
	await m.ok("archive", w.id);
	await m.ok("restore", w.id);
	assert.equal(read(w, "src/app.egg-info/by-hand"), "kept");

	await m.ok("land", w.id, "-m", "Change them");
	for (const file of all) assert.equal(read({ path: repo }, file), "new");
});

test("a guess migrates Django's SQLite, but no database that an env file names", async () => {
	const files = {
		".gitignore": "*.sqlite3\n",
		"manage.py": 'setdefault(\n  "DJANGO_SETTINGS_MODULE", "site.settings")',
		"site/settings.py": 'ENGINE = "django.db.backends.sqlite3"',
	};
	const env = { ".env": "DATABASE_URL=postgres://localhost/app\n" };

	assert.match((await m.offer(await m.project(files))).text, /migrate/);
	assert.doesNotMatch(
		(await m.offer(await m.project(files, env))).text,
		/migrate/,
	);
});

test("packages that the base gains are named by a failed landing, and installed by a sync", async () => {
	const files = (wanted) => ({
		".gitignore": "node_modules\n",
		".npmrc": "audit=false\noffline=true\n",
		"package-lock.json": { lockfileVersion: 3, packages: {}, wanted },
		"package.json": {
			dependencies: Object.fromEntries(wanted.map((n) => [n, `file:${n}`])),
			scripts: { test: `cd node_modules && ls ${wanted.join(" ")}` },
		},
		"a/package.json": { name: "a" },
		"b/package.json": { name: "b" },
	});
	const repo = await m.project(files(["a"]));
	const w = await m.ready(repo, "--agent", "scripted");

	for (const name of ["package.json", "package-lock.json"])
		await m.write(`${repo}/${name}`, JSON.stringify(files(["a", "b"])[name]));
	await m.git(repo, "commit", "-qam", "Need b");
	await m.write(`${w.path}/work`, "");

	const { stdout, stderr } = await m.ctl(["land", w.id]);
	assert.match(stdout + stderr, /main has changed package-lock.json.*sync/);
	await m.ok("sync", w.id);
	await m.ok("land", w.id);
	assert.ok(fs.existsSync(`${repo}/work`));
});

test("the install after a sync shows the worktree's scripts no more than they had", async () => {
	const repo = await m.project(
		{
			".gitignore": "node_modules\nseen\n",
			".npmrc": "audit=false\noffline=true\n",
			"package-lock.json": { lockfileVersion: 3, packages: {} },
			"package.json": {
				dependencies: { a: "file:a" },
				scripts: { postinstall: "sh hook" },
			},
			"a/package.json": { name: "a" },
			hook: "",
		},
		{ "notes.txt": "private\n" },
	);
	const w = await m.ready(repo, "--agent", "scripted");

	await m.write(`${w.path}/hook`, `(cat ${repo}/notes.txt; echo ran) >seen`);
	fs.appendFileSync(`${repo}/package-lock.json`, "\n");
	await m.git(repo, "commit", "-qam", "Lock again");
	await m.ok("sync", w.id);
	await m.ok("wait", w.id);
	assert.equal(read(w, "seen"), "ran\n");

	await m.ok("setup", w.id);
	assert.equal(read(w, "seen"), "private\nran\n");
});

test("after an agent, setup sees the main checkout only on trust", async () => {
	const repo = await m.project(
		{ "toyon.json": { setup: "sh hook" }, hook: "", ".gitignore": "seen\n" },
		{ "notes.txt": "private\n" },
	);
	const w = await m.ready(repo, "--agent", "scripted");
	const hook = `(cat ${repo}/notes.txt; echo ran) >seen`;

	await turn(
		m,
		w.id,
		script({ run: `echo '${hook}' >hook; git commit -qam x` }),
	);
	await m.ok("restart");
	await m.ok("setup", w.id);
	assert.equal(read(w, "seen"), "ran\n");

	const { branch } = await m.json("show", w.id);
	for (const start of [branch, await m.git(repo, "rev-parse", branch)])
		assert.equal(read(await m.ready(repo, "--from", start), "seen"), "ran\n");

	fs.rmSync(`${w.path}/seen`);
	await m.ok("archive", w.id);
	await m.ok("restore", w.id);
	await m.ok("wait", w.id);
	assert.equal(read(w, "seen"), "ran\n");

	await m.ok("setup", "--trust", w.id);
	assert.equal(read(w, "seen"), "private\nran\n");
});

test("and a command that names the main checkout waits for that trust", async () => {
	const repo = await settings({ setup: 'ls "$TOYON_ROOT/" >/tmp/seen' });
	const w = await m.ready(repo, "--agent", "scripted");

	await turn(m, w.id, script({ say: "Hello." }));
	const { code, stderr } = await m.ctl(["setup", w.id]);
	assert.equal(code, 1);
	assert.match(stderr, new RegExp(`TOYON_ROOT.*setup --trust ${w.id}`, "s"));
	await m.ok("setup", "--trust", w.id);
});

test("nothing that setup leaves running outlives it", async () => {
	const setup = ["sleep 54321 >/dev/null 2>&1 &", GATE];
	const w = await m.worktree(await settings({ setup }));

	await until(() => has(w, "waiting") && running("54321") === 1);
	await release(w);
	await m.ok("wait", w.id);
	await until(() => running("54321") === 0);
});

test("no setup is trusted while the agent works", async () => {
	const w = await m.ready(
		await settings({ setup: "true" }),
		"--agent",
		"scripted",
	);

	await m.ok("send", w.id, script({ run: GATE }));
	await until(() => has(w, "waiting"));
	assert.match(
		(await m.ctl(["setup", "--trust", w.id])).stderr,
		/still at work/,
	);
	await release(w);
	await m.ok("wait", w.id);
	await m.ok("setup", "--trust", w.id);
});

test("a setup that passes after a restore leaves no old failure", async () => {
	const repo = await settings({ setup: 'test -e "$TOYON_ROOT/mended"' });
	const w = await m.worktree(repo);

	assert.equal((await m.ctl(["wait", w.id])).code, 1);
	await m.ok("archive", w.id);
	await m.write(`${repo}/mended`, "");
	await m.ok("restore", w.id);
	await m.ok("wait", w.id);
});

test("commands that are approved during setup run from the first", async () => {
	const repo = await settings({ setup: GATE });
	const w = await m.worktree(repo);

	await until(() => has(w, "waiting"));
	await m.write(`${repo}/toyon.json`, '{"setup": "touch other"}');
	await m.ok("open", "--yes", "--no-browser", repo);
	await release(w);
	await m.ok("wait", w.id);
	assert.ok(has(w, "other"));
});
