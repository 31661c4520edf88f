// A page beside a scripted agent, for the tests of the chat and of its box.

import fs from "node:fs/promises";
import { after, before } from "node:test";
import { only, script, scriptedAgent } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { sitDown } from "./support.mjs";

export let m, desk, page, repo, project, w;

export const box = () => page.getByRole("textbox", { name: "Message" });
export const log = () => page.getByRole("log", { name: "Transcript" });
export const button = (name, exact) =>
	page.getByRole("button", { name, exact });
export const shows = (text) => log().getByText(text).last().waitFor();
export const sent = async () => only(await m.events(w.id), "user").at(-1);
export const show = () => m.json("show", w.id);
export const update = (sessionUpdate, more) => ({
	update: { sessionUpdate, ...more },
});
export const visit = (place) => page.goto(`${desk.origin}/#/${place}`);

export async function choose(menu, item) {
	await button(menu).last().click();
	await page.getByRole("menu").getByText(item).first().click();
}

export async function say(text, key = "Enter") {
	await box().fill(text);
	await box().press(key);
	await until(async () => (await box().inputValue()) === "");
}

export async function tell(...steps) {
	const body = { text: script(...steps) };

	await m.api("POST", `/worktrees/${w.id}/messages`, { body });
}

export const atRest = () => m.api("GET", `/worktrees/${w.id}/wait`);
export const release = (name) => fs.writeFile(`${w.path}/${name}`, "");
export const frames = () =>
	page.evaluate(async () => {
		for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
	});

// The worktree that the others here are about.
export function attend(worktree) {
	w = worktree;
}

before(async () => {
	m = await machine(null, { root: true });
	await scriptedAgent(m, { flags: ["--steers"] });
	repo = await m.repo({
		name: "shop",
		files: { "src/cart.ts": "export const total = 0;\n", "src/pay.ts": "" },
	});
	await m.ok("open", "--yes", "--no-browser", repo);
	project = (await m.api("GET", "/projects")).body[0];
	desk = await sitDown(m);

	// So that a test can cut the connection.
	await desk.context.addInitScript(() => {
		window.WebSocket = class extends WebSocket {
			constructor(...args) {
				super(...args);
				window.socket = this;
			}
		};
	});
	page = await desk.open(`#/new/${project.id}`);
});

after(async () => {
	try {
		await desk?.leave();
	} finally {
		await m.close();
	}
});
