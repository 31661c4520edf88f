// Installing an adapter, from a decoy registry.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import http from "node:http";
import { after, test } from "node:test";
import { said, turn } from "../lib/agents.mjs";
import { machine, run, succeeded, until } from "../lib/machine.mjs";

const PORT = 4873;
const REGISTRY = `http://localhost:${PORT}`;
const NATIVE = `native-${process.platform}-${process.arch}`;

const m = await machine();
await m.write(".npmrc", `registry=${REGISTRY}/\n`);

const packages = new Map();
const registry = { stalls: false, stalled: 0, downloads: 0, asked: new Set() };
const server = http.createServer((request, response) => {
	const [, name, isTarball] = /^\/(.*?)(\.tgz)?$/.exec(
		decodeURIComponent(request.url),
	);
	const found = packages.get(name);

	registry.asked.add(name);
	if (found === undefined) response.writeHead(404).end("{}");
	else if (!isTarball) response.end(JSON.stringify(found.index));
	else if (registry.stalls) registry.stalled++;
	else response.end(found.tarball, () => registry.downloads++);
});
after(async () => {
	server.close();
	server.closeAllConnections();
	await m.close();
});

// Each package would fail the install if its scripts were run.
async function publish(name, version, more) {
	const dir = await fs.mkdtemp(`${m.dir}/package`);
	const scripts = { postinstall: "exit 1" };
	const manifest = { name, version, scripts, ...more };
	const program = "#!/bin/sh\necho the decoy ran >&2\nexit 1\n";

	await m.write(`${dir}/package/package.json`, JSON.stringify(manifest));
	await m.write(`${dir}/package/bin/bun`, program, { mode: 0o755 });
	succeeded(await run(["tar", "czf", "tgz", "package"], { cwd: dir }), "tar");

	const tarball = await fs.readFile(`${dir}/tgz`);
	const dist = {
		tarball: `${REGISTRY}/${name}.tgz`,
		shasum: createHash("sha1").update(tarball).digest("hex"),
	};
	const versions = { [version]: { ...manifest, dist } };
	packages.set(name, { tarball, index: { name, versions } });
}

const install = () => m.ctl(["agents", "install", "claude"]);

async function isInstalled() {
	return (await m.json("agents")).find(({ id }) => id === "claude").installed;
}

async function assertLeft(...folders) {
	const left = await fs.readdir(`${m.toyonHome}/agents`);
	const worktrees = await fs.readdir(`${m.toyonHome}/worktrees`);

	assert.deepEqual(left.sort(), [...folders, "claude.lock"]);
	assert.ok(!worktrees.some((name) => name.startsWith("install")));
	assert.equal(await isInstalled(), folders.length > 0);
}

test("without npm it says how to get it", async (t) => {
	const bare = await machine(t, { env: { PATH: "/usr/bin:/bin" } });

	// Whichever npm the sandbox would find becomes a file that cannot be run.
	const empty = await bare.write("empty", "");
	for (const npm of ["/usr/bin/npm", "/usr/local/bin/npm"].filter(existsSync)) {
		const real = await fs.realpath(npm);

		succeeded(await run(["mount", "--bind", empty, real]), "mount");
		t.after(() => run(["umount", "-l", real]));
	}

	const { code, stderr } = await bare.ctl(["agents", "install", "claude"]);
	assert.equal(code, 1);
	assert.match(stderr, /apt install npm/);
});

let pinned;

test("with the registry down it says so, and leaves nothing", async () => {
	const { code, stderr } = await install();

	assert.equal(code, 1);
	assert.match(stderr, /ECONN.*toyonctl agents install claude/s);
	await assertLeft();

	pinned = /from npm: (.*)/.exec(stderr)[1];
	assert.match(pinned, /^(\S+@\d+\.\d+\.\d+ ?){2}$/);
});

test("an install that lacks a native program is not kept", async () => {
	for (const each of pinned.split(" "))
		await publish(...each.split(/(?<=.)@/), {
			optionalDependencies: { [NATIVE]: "1.0.0" },
		});
	await once(server.listen(PORT, "127.0.0.1"), "listening");

	const { code, stderr } = await install();
	assert.equal(code, 1);
	assert.ok(stderr.includes(`could not fetch ${NATIVE}`), stderr);
	await assertLeft();
});

test("an install that is interrupted leaves nothing", async () => {
	await publish(NATIVE, "1.0.0");
	registry.stalls = true;
	const installing = install();

	await until(() => registry.stalled > 0);
	await m.ok("stop");
	assert.equal((await installing).code, 1);
	await assertLeft();
	registry.stalls = false;
});

test("the first message installs the agent, with progress, and runs it", async () => {
	const { id } = await m.worktree(await m.repo());
	const rows = await turn(m, id, "hello");
	const mark = `${m.toyonHome}/agents/claude/.installed`;

	assert.match(said(rows, "note"), /Installing claude from npm/);
	assert.match(said(rows, "error"), /the decoy ran/);
	assert.equal(await fs.readFile(mark, "utf8"), pinned);
	await assertLeft("claude");
});

test("only another version is installed again, and only once", async () => {
	registry.downloads = 0;
	assert.equal((await install()).code, 0);
	assert.equal(registry.downloads, 0);

	await m.write(`${m.toyonHome}/agents/claude/.installed`, "older@1.0.0");
	assert.equal(await isInstalled(), false);
	for (const { code, stderr } of await Promise.all([install(), install()]))
		assert.equal(code, 0, stderr);
	assert.equal(registry.downloads, packages.size);
	await assertLeft("claude");
});

const wasAsked = (word) => [...registry.asked].some((n) => n.includes(word));

async function fresh(t, { npmrc = true, ...options } = {}) {
	const env = { TOYON_PREFETCH: null };
	const other = await machine(t, { env, ...options });

	if (npmrc) await other.write(".npmrc", `registry=${REGISTRY}/\n`);
	registry.asked.clear();
	await other.ok("start");
	return other;
}

// Codex's is the last.
const untilPrefetched = (other) =>
	until(() => existsSync(`${other.toyonHome}/state/prefetched/codex.json`));

test("the first start fetches two adapters, gently, and only once", async (t) => {
	registry.stalls = true;
	registry.stalled = 0;
	const other = await fresh(t);

	await until(() => registry.stalled > 0);
	assert.match((await run(["ps", "-eo", "ni=,comm="])).stdout, /^ *19 npm/m);
	assert.deepEqual(await other.json("ls", "--all"), []);

	// What a stop cuts short is taken up again.
	await other.ok("stop");
	assert.deepEqual(await fs.readdir(`${other.toyonHome}/worktrees`), []);
	registry.stalls = false;
	await other.ok("start");
	await untilPrefetched(other);
	assert.deepEqual(
		(await other.json("agents")).map(({ installed }) => installed),
		[true, false, false],
	);
	assert.ok(wasAsked("codex") && !wasAsked("opencode"));

	// This would wait for a fetch of OpenCode that had begun unprompted.
	await other.ctl(["agents", "install", "opencode"]);
	assert.deepEqual(await fs.readdir(`${other.toyonHome}/state/prefetched`), [
		"claude.json",
		"codex.json",
	]);

	// The registry has no Codex, and is not asked for it again unprompted.
	registry.asked.clear();
	await other.ok("restart");
	await other.ctl(["agents", "install", "opencode"]);
	assert.ok(wasAsked("opencode") && !wasAsked("codex"));
});

test("an agent that the policy forbids is not fetched", async (t) => {
	const policy = "/etc/toyon/policy.json";

	await fs.writeFile(policy, '{"agents": ["codex"]}', { mode: 0o644 });
	t.after(() => fs.rm(policy));
	await untilPrefetched(await fresh(t, { root: true }));
	assert.ok(wasAsked("codex") && !wasAsked("claude"));
});

test("with no network, the first start does not even run npm", async (t) => {
	const other = await fresh(t, { npmrc: false });

	await untilPrefetched(other);
	assert.ok(!existsSync(`${other.toyonHome}/agents`));
});
