// The Walls pane, and signing in, with and without a managed policy.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { after, test } from "node:test";
import { startAccounts } from "../fixtures/accounts.mjs";
import { startModel } from "../fixtures/model.mjs";
import { installAgent, MADE_UP_KEY, script, setAgent } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";
import { deploy, FILE } from "../policy/support.mjs";
import { HOSTILE, inspect, sitDown } from "./support.mjs";

const m = await machine(null, { root: true });
const model = await startModel();
const accounts = await startAccounts(m.dir, model);
const decoy = http.createServer((_, reply) => reply.end("reached"));

await once(decoy.listen(0, "127.0.0.1").unref(), "listening");
await installAgent(m, "claude");
await setAgent(m, "claude", accounts.entry);

const repo = await m.repo({
	files: { "toyon.json": '{"allow": {"hosts": ["api.payments.test"]}}' },
});
const w = await m.worktree(repo, "--title", "Send receipts by mail");
const desk = await sitDown(m);
after(async () => {
	accounts.close();
	model.close();
	await desk.leave().finally(() => m.close());
});

const page = await desk.open(`#/w/${w.id}/walls`);
const dialog = page.getByRole("dialog");
const button = (name, within = page) =>
	within.getByRole("button", { name, exact: true });
const part = (name) => page.getByRole("region", { name });
const row = (name, text) =>
	part(name).getByRole("listitem").filter({ hasText: text });
const fetched = async (host) =>
	(await m.sh(w.id, `curl -s http://${host}`)).stdout;

test("it says what can be written, read and reached, and why", async () => {
	const side = (text) => page.getByRole("group").filter({ hasText: text });

	await side("Can write")
		.getByText(/^this worktree, /)
		.click();
	await side("Can write").getByText(w.path, { exact: true }).waitFor();
	await side("Can reach")
		.getByText(/\d+ package registries/)
		.waitFor();
	await row("Your rules", "api.payments.test").getByText("settings").waitFor();
	await inspect(page, "walls-unfolded");
	await page.getByText("Can write").click();
});

test("a refused host is allowed, revoked and muted", async () => {
	const host = `localhost:${decoy.address().port}`;

	assert.equal(await fetched(host), "");
	await button("Allow", row("Refused connections", host)).click();
	await row("Your rules", host).getByText("in this worktree").waitFor();
	assert.equal(await row("Refused connections", host).count(), 0);
	assert.equal(await fetched(host), "reached");

	await button("Revoke", row("Your rules", host)).click();
	await row("Refused connections", host).waitFor();
	assert.equal(await fetched(host), "");

	await fetched("metrics.example.test");
	await button("More for metrics.example.test:80").click();
	await page.getByRole("menuitem", { name: "Mute" }).click();
	await row("Refused connections", "metrics").getByText("muted").waitFor();
	await button("Unmute").waitFor();
});

test("a folder is allowed for the project, and a bad rule says why", async () => {
	const folder = `${m.home}/${HOSTILE}`;
	const file = await m.write(`${folder}/note`, "read");
	const read = async () =>
		(await m.ctl(["exec", w.id, "--", "cat", file])).stdout;

	assert.equal(await read(), "");
	await button("Allow…").click();
	await button("Read", dialog).click();
	await button("The whole project").click();
	await dialog.getByLabel("File or folder").fill("nowhere");
	await page.keyboard.press("Enter");
	await dialog.getByText("not an absolute path").waitFor();
	desk.expectErrors(/400/);
	await inspect(page, "walls-allow");

	await dialog.getByLabel("File or folder").fill(folder);
	await page.keyboard.press("Enter");
	await row("Your rules", HOSTILE).getByText("whole project").waitFor();
	assert.equal(await read(), "read");
	await inspect(page, "walls");

	await button("Revoke", row("Your rules", HOSTILE)).click();
	await row("Your rules", HOSTILE).waitFor({ state: "hidden" });
	assert.equal(await read(), "");
});

test("the agent's own login runs in the dialog, and the message goes on", async () => {
	await m.ok("send", w.id, script({ say: "Hello at last." }));
	await button("Sign in").click();
	await button("Sign in", dialog).waitFor();
	await inspect(page, "signin");
	await button("Sign in", dialog).click();

	const link = await dialog.getByRole("link").getAttribute("href");
	await dialog.getByText("Paste code").waitFor();
	await inspect(page, "signin-terminal");
	await page.keyboard.insertText(
		`made-up-code#${new URL(link).searchParams.get("state")}`,
	);
	await page.keyboard.press("Enter");
	await page.getByText("Signed in to Claude Code").waitFor();
	await page.getByText("Hello at last.", { exact: true }).waitFor();
});

async function openSignIn() {
	await page.keyboard.press("Control+k");
	await page.keyboard.type("Agents, checks\n");
	await dialog
		.getByRole("listitem")
		.filter({ hasText: "Claude Code" })
		.getByRole("button", { name: /Sign in|Change/ })
		.click();
	await page.getByRole("heading", { name: "Sign in to Claude" }).waitFor();
}

test("the user signs out", async () => {
	await openSignIn();
	await button("Sign out").click();
	await button("Sign out").waitFor({ state: "hidden" });
	assert.ok(!fs.existsSync(`${m.toyonHome}/logins/claude/.credentials.json`));
});

test("what the policy forbids is named with its file, and a key still works", async () => {
	deploy({ planSignIn: false, allowedHosts: ["*.example.test"] });
	await m.api("GET", "/policy");
	await dialog.getByText(FILE).waitFor();
	assert.equal(await button("Account").count(), 0);

	await dialog.getByLabel("API key").fill(MADE_UP_KEY);
	await dialog.getByLabel("Gateway").fill("https://llm.example.test");
	await inspect(page, "signin-key");
	await button("Save the key").click();
	await dialog.waitFor({ state: "hidden" });
	await page.getByText("Can reach").click();
	await page.getByText("llm.example.test").first().waitFor();
	await page.getByText("Can reach").click();

	const barred = row("Refused connections", "localhost");
	await barred.getByText(FILE).waitFor();
	assert.equal(await button("Allow", barred).count(), 0);
	await row("Fixed by", "allowedHosts: *.example.test").getByText(FILE).click();
	await inspect(page, "walls-managed");
});
