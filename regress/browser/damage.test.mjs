// The web UI with damaged state, and closing a project.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { scriptedAgent, turn } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";
import { inspect, sitDown } from "./support.mjs";

const m = await machine();

await scriptedAgent(m);
const repo = await m.repo({ name: "shop" });
const { id, transcript } = await m.worktree(repo, "--agent", "scripted");

await turn(m, id, "before");
await m.ok("stop");
await fs.appendFile(transcript, '{"seq":\0\nnull\n');
await m.write(`${m.toyonHome}/state/worktrees/bcdfghjk.json`, "{");
await turn(m, id, "after");

const desk = await sitDown(m);
after(() => desk.leave().finally(() => m.close()));
await desk.context.addInitScript(() => {
	if (window !== top || !location.host) return;
	localStorage.setItem("folded", "7");
	localStorage.setItem("views", "[[");
});
const page = await desk.open(`#/w/${id}`);

test("a chat is shown around its damage, and a bad record is told of", async () => {
	await page.getByText("Heard: before").waitFor();
	await page.getByText("Heard: after").waitFor();
	assert.equal(await page.getByText(/file is damaged here/).count(), 2);
	await page.getByText(/records cannot be read/).waitFor();
});

test("a project is closed from the rail", async () => {
	await page.getByRole("button", { name: "More for shop" }).click();
	await page.getByRole("menuitem", { name: "Close project…" }).click();
	await inspect(page, "close-project");
	await page.getByRole("button", { name: "Close project" }).click();
	await page.getByRole("heading", { name: "Open a project" }).waitFor();
	assert.equal((await m.json("show", id)).state, "archived");
});
