// Checking, syncing and landing in the web UI, of one worktree or of a variant.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { only, scriptedAgent } from "../lib/agents.mjs";
import { machine, root } from "../lib/machine.mjs";
import { project, worktree } from "../review/support.mjs";
import { HOSTILE, inspect, sitDown } from "./support.mjs";

const m = await machine();
await scriptedAgent(m);
await m.write("gh.json", '{ "calls": [], "pulls": [] }');
await m.write(
	"bin/gh",
	`#!/bin/sh\nexec '${process.execPath}' '${root}/regress/fixtures/gh.mjs' "$@"`,
	{ mode: 0o755 },
);
m.env.PATH = `${m.home}/bin:${m.env.PATH}`;

// The check fails with what the file "broken" says, and lasts while "slow" is there.
const repo = await project(m, {
	"a.txt": "one\n",
	"check.sh": "test ! -e slow || sleep 600; ! cat broken 2>/dev/null\n",
	"toyon.json": JSON.stringify({ check: "sh check.sh" }),
});
const w = await worktree(m, repo, "--title", "Say two");
const put = (file, text, { path } = w) => m.write(`${path}/${file}`, text);
const onMain = (file) => m.git(repo, "show", `main:${file}`);
const lastMessage = async () => only(await m.events(w.id), "user").at(-1).text;

await put("a.txt", "two\n");
const desk = await sitDown(m);
const page = await desk.open(`#/w/${w.id}/changes`);
const dialog = page.getByRole("dialog");
const press = (name, within = dialog) =>
	within.getByRole("button", { name, exact: true }).click();
const see = (text, within = dialog) => within.getByText(text).first().waitFor();
const diffs = page.getByRole("region", { name: "Diffs" });

async function openLand(shown) {
	await press("Look for new changes", page);
	await see(shown, diffs);
	await page.keyboard.press("Alt+l");
}

after(async () => {
	try {
		await desk.leave();
	} finally {
		await m.close();
	}
});

test("work that is newer than the diff on the screen does not land", async () => {
	await see("two", diffs);
	await put("a.txt", "unseen\n");
	await press("Land", page);
	await see("The work has changed since it was shown");
	await inspect(page, "land-changed");
	await press("Review the changes");
	await see("unseen", diffs);

	await press("Land", page);
	await see("must pass in a fresh checkout");
	await put("a.txt", "later\n");
	await press("Land");
	await see("The work has changed since it was shown");
	desk.expectErrors(/409/);
	assert.equal(await onMain("a.txt"), "one");
	await press("Cancel");
});

test("nor does work that is newer than the diff that the user has left", async () => {
	await page.keyboard.press("Alt+1");
	await diffs.waitFor({ state: "detached" });
	await press("Land", page);
	await see("The work has changed since it was shown");
	await press("Review the changes");
	await see("later", diffs);
});

test("a failed check shows its output, which can go to the agent", async () => {
	await put("broken", `Expected 2 items\n${HOSTILE}\n`);
	await openLand("Expected 2 items");
	await press("Land");
	await see("Nothing landed");
	await see("If it fails on main too");
	await see(HOSTILE);
	desk.expectErrors(/409/);
	await inspect(page, "land-failed");
	await press("Ask the agent to fix it");
	await see("The agent has the check’s output", page);
	assert.match(await lastMessage(), /Expected 2 items/);
	await m.ok("wait", w.id);

	await press("Show the output", page);
	await see("Expected 2 items");
	await inspect(page, "check");
	await fs.rm(`${w.path}/broken`);
	await press("Run again");
	await see("passed");
	await press("Close");
});

test("a landing says what it is doing", async () => {
	await put("slow", "takes long\n");
	await openLand("takes long");
	await press("Land");
	await see("Running sh check.sh");
	await inspect(page, "land-progress");
	await press("Stop");
	await dialog.getByRole("alert").waitFor();
	desk.expectErrors(/409/);
	await press("Cancel");
	await fs.rm(`${w.path}/slow`);
});

test("a conflict is named, synced and handed to the agent", async () => {
	await put("a.txt", "theirs\n", { path: repo });
	await m.git(repo, "commit", "-qam", "Theirs");
	await put("b.txt", "a new file\n");
	await openLand("a new file");
	await see("The work conflicts with main");
	await inspect(page, "land-conflict");
	await press("Sync only");
	await see("The merge stopped at conflicts");
	await press("Ask the agent to resolve them");
	await see("The agent is resolving", page);
	assert.match(await lastMessage(), /conflicts[\s\S]*a\.txt/);
	await m.ok("wait", w.id);
	await see(/A merge has stopped at conflicts.*a\.txt/, page);

	await put("a.txt", "both\n");
	await openLand("both");
	await press("Commit the merge");
	await press("Commit");
	await see(/^Committed/, page);

	// The next test waits for the same words.
	await page.reload();
});

test("work is committed, landed with its message, and archived", async () => {
	await put("c.txt", "committed\n");
	await press("Commit", page);
	await dialog.getByLabel("Commit message").fill("Add c");
	await press("Commit");
	await see(/^Committed/, page);

	await put("docs/toyon.json", "{ }\n");
	await openLand("{ }");
	await see("Look closely at these");
	await see("3 new files");
	await dialog.getByLabel("Commit message").fill("Say both");
	await inspect(page, "land");
	await page.keyboard.press("Control+Enter");
	await see("main is now at");
	await inspect(page, "landed");
	assert.equal(await onMain("a.txt"), "both");
	assert.equal(
		await m.git(repo, "log", "-2", "--format=%s"),
		"Say both\nAdd c",
	);
	await press("Archive the worktree");
	await dialog.waitFor({ state: "detached" });
	assert.equal((await m.json("show", w.id)).state, "archived");
});

test("of variants side by side, one lands and the rest are archived", async () => {
	const body = { project: repo, agent: "scripted", count: 2, title: HOSTILE };
	const [first, second] = (await m.api("POST", "/variants", { body })).body;
	const column = (n) => page.getByRole("region", { name: `Variant ${n}` });

	await put("a.txt", "the first way\n", first);
	await put("a.txt", "the second way\n", second);
	await page.goto(`${desk.origin}/#/w/${first.id}/variants`);
	await see("the first way", column(1));
	await see("the second way", column(2));
	await see("1 file", column(2));
	await inspect(page, "variants");

	await press("Land this", column(2));
	await see("archive 1 other variant");
	await press("Land");
	await see("Archived 1 other variant");
	assert.equal(await onMain("a.txt"), "the second way");
	assert.equal((await m.json("show", first.id)).state, "archived");
});

test("by the route pr, the work is pushed and its pull request is shown", async () => {
	const settings = JSON.stringify({ land: { route: "pr", method: "squash" } });
	const other = await project(m, { "toyon.json": settings });

	await m.git(m.home, "clone", "-q", "--bare", other, "remote.git");
	await m.git(other, "remote", "add", "origin", `${m.home}/remote.git`);
	await m.git(other, "push", "-qu", "origin", "main");

	const proposed = await worktree(m, other);
	await put("new.txt", "for review\n", proposed);
	await page.keyboard.press("Escape");
	await page.goto(`${desk.origin}/#/w/${proposed.id}/chat`);
	await see(proposed.branch, page);
	await press("Land", page);
	await see("squashed into one commit");
	await see("has not been shown here");
	await press("Push for review");
	await see("Sent for review");
	await press("Keep working here");
	await page.getByRole("button", { name: /^#\d+ open/ }).click();
	await dialog.getByRole("link").waitFor();
	await inspect(page, "pull-request");
});
