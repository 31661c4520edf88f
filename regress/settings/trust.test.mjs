// What keeps an agent's doings from a setup that sees the main checkout.

import assert from "node:assert/strict";
import { test } from "node:test";
import { script, scriptedAgent, turn } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { running } from "../preview/support.mjs";
import { has, read, shared } from "./support.mjs";

const GATE = "touch waiting; until test -e go; do sleep 0.05; done";

const m = await shared();
const settings = (value) => m.project({ "toyon.json": value });

await scriptedAgent(m);

test("a commit is an agent's by its history, whatever it is called", async () => {
	const repo = await m.repo();
	const { id } = await m.ready(repo);
	const guarded = async (start) =>
		(await m.fresh(repo, "--from", start)).setupGuarded;

	await m.sh(id, "touch work");
	const { commit } = await m.json("commit", id);
	assert.equal(await guarded(commit.slice(0, 6)), true);
	assert.equal(await guarded(await m.git(repo, "rev-parse", "main")), false);
});

test("a command behind the agent's walls counts as an agent, and trust ends what it left", async () => {
	const repo = await m.project({
		"toyon.json": { setup: "sh hook" },
		hook: 'cat "$TOYON_ROOT/hook"',
	});
	const { id } = await m.ready(repo);

	for (const agent of [true, false])
		await m.sh(id, "setsid -f sleep 54322 >/dev/null 2>&1", { agent });
	await until(() => running("54322") === 2);
	assert.match(
		(await m.ctl(["setup", id])).stderr,
		/Only setup sees.*unless trusted.*--trust/s,
	);
	assert.equal(running("54322"), 2);
	await m.ok("setup", "--trust", id);
	assert.equal(running("54322"), 0);
});

test("trust does not wait for a card that nobody has answered", async () => {
	const { id } = await m.fresh(await settings({ setup: "true" }));

	await m.sh(id, "true", { agent: true });
	assert.match(
		(await m.ctl(["setup", "--trust", id])).stderr,
		/wait for your answer/,
	);
});

test("what a shortened setup leaves running ends before an agent runs", async () => {
	const first = `sleep 54323 >/dev/null 2>&1 & ${GATE}`;
	const repo = await settings({ setup: [first, "true"] });
	const w = await m.worktree(repo, "--agent", "scripted");

	await until(() => has(w, "waiting") && running("54323") >= 1);
	await m.write(`${repo}/toyon.json`, JSON.stringify({ setup: first }));
	await m.ok("open", "--yes", "--no-browser", repo);
	await m.write(`${w.path}/go`, "");
	await turn(m, w.id, script({ say: "Hello." }));
	await until(() => running("54323") === 0);
});

test("a check that was queued does not run beside a trusted setup", async () => {
	const repo = await settings({
		setup: `test ! -e log || { ${GATE}; echo setup >>log; }`,
		check: "echo check >>log; test -e more || { touch hung; sleep 600; }",
	});
	const w = await m.worktree(repo, "--agent", "scripted");

	await m.ok("send", w.id, script({ run: "touch work" }));
	await until(() => has(w, "hung"));
	await m.ok("send", w.id, script({ run: "touch more" }));
	await until(
		async () => has(w, "more") && (await m.json("show", w.id)).state === "idle",
	);

	const trusting = m.ok("setup", "--trust", w.id);
	await until(() => has(w, "waiting"));
	await m.ok("changes", w.id);
	await m.write(`${w.path}/go`, "");
	await trusting;
	await m.ok("wait", w.id);
	assert.equal(read(w, "log"), "check\nsetup\ncheck\n");
});
