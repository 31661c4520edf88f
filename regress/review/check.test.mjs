// The project's check after a turn, and which files it is said to be of.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { script } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { project, worktree } from "./support.mjs";

const m = await scriptedMachine();

const check = "touch /tmp/begun; while test -e /tmp/hold; do sleep 0.02; done";
const repo = await project(m, { "toyon.json": JSON.stringify({ check }) });
const w = await worktree(m, repo);
const temp = `${w.path}/../tmp`;
const show = () => m.json("show", w.id);
const checked = async () =>
	m.git(repo, "diff", "--name-only", "main", (await show()).check.commit);

test("it is of the files as the turn left them", async () => {
	await w.turn("touch a");
	assert.equal(await checked(), "a");
});

test("one that has waited for another is of the files as they are", async () => {
	await fs.rename(`${temp}/begun`, `${temp}/hold`);
	await m.ok("send", w.id, script({ run: "touch b" }));
	await until(() => existsSync(`${temp}/begun`));
	await m.ok("send", w.id, script({ run: "touch c" }));
	await until(async () => (await show()).changes.files === 3);

	await w.sh("touch d; rm /tmp/hold");
	await m.ok("wait", w.id);
	assert.equal(await checked(), "a\nb\nc\nd");
});
