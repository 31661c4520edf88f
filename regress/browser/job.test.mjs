// The whole job in the browser, from the first run to the landing, with Claude
// Code on a Vite app.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { startModel } from "../fixtures/model.mjs";
import { installAgent, MADE_UP_KEY, script } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { WITH_PACKAGES } from "../preview/browser.mjs";
import { HOSTILE, inspect, sitDown } from "./support.mjs";

const app = (title) =>
	`document.querySelector("h1").textContent = "${title}";\n`;

const m = await machine();
const model = await startModel();

await installAgent(m, "claude");
await m.ok("start");

const desk = await sitDown(m);
const repo = await m.repo({
	name: "storefront",
	files: {
		".gitignore": "node_modules\n",
		"index.html": `<h1></h1><script type="module" src="/app.js"></script>`,
		"app.js": app("Autumn sale"),
		"toyon.json": JSON.stringify({
			...WITH_PACKAGES,
			run: { web: "node_modules/.bin/vite --port $PORT" },
			check: "grep -q Winter app.js",
		}),
	},
});
const page = await desk.open();
const button = (name, within = page) =>
	within.getByRole("button", { name, exact: true });
const card = (name) => page.getByRole("region", { name });
const view = (name) =>
	page
		.getByRole("navigation", { name: "Views" })
		.getByRole("link", { name })
		.click();
const preview = page.frameLocator("iframe");
const heard = (words) =>
	until(
		() => model.requests.some(({ body }) => words.test(JSON.stringify(body))),
		`the model to hear ${words}`,
	);
let w;

after(() => desk.leave().finally(() => m.close().finally(model.close)));

async function send(...steps) {
	await page.getByRole("textbox", { name: "Message" }).fill(script(...steps));
	await page.keyboard.press("Enter");
}

async function setMode(name) {
	await page.getByRole("button", { name: /^Mode:/ }).click();
	await page.getByRole("menuitemradio", { name }).click();
	await button(`Mode: ${name}`).waitFor();
}

const says = (text) => card("Chat").getByText(text, { exact: true }).waitFor();

test("a project is opened, and nothing runs before its settings are approved", async () => {
	await page.getByLabel(/path or URL/).fill(repo);
	await page.keyboard.press("Enter");
	await card(/project’s settings/)
		.getByText("vite --port $PORT")
		.waitFor();
	await inspect(page, "card-settings");
	await button("Approve").click();
	await card(/project’s settings/).waitFor({ state: "detached" });
});

test("the first message asks for a sign-in, and then goes by itself", async () => {
	await send({ say: "Hello from the agent." });
	await card("Sign in to go on").waitFor();
	await inspect(page, "card-signin");
	[w] = await m.json("ls");

	await button("Sign in").click();
	await button("API key").click();
	await page.getByRole("textbox", { name: "API key" }).fill(MADE_UP_KEY);
	await page.getByLabel(/Gateway/).fill(model.url);
	await button("Save the key").click();
	await says("Hello from the agent.");
});

test("the preview changes as the agent edits", async () => {
	await preview.getByText("Autumn sale").waitFor();
	await send(
		{ tool: "Read", input: { file_path: `${w.path}/app.js` } },
		{ write: `${w.path}/app.js`, text: app("Winter sale") },
		{ say: "Changed." },
	);
	await preview.getByText("Winter sale").waitFor();
	await says("Changed.");
	await inspect(page, "workbench");
});

test("in ask, a command waits for its card, which hides no character", async () => {
	await setMode("Ask");
	await send(
		{ run: `touch denied # \u202e ${HOSTILE}` },
		{ write: `${w.path}/allowed.txt`, text: "one\ntwo\n" },
		{ say: "Asked twice." },
	);

	const asking = card("May the agent do this?");
	await asking.getByText("U+202E").waitFor();
	await asking.getByRole("textbox").fill("use kumquats");
	await button("Deny").click();
	await asking.getByText("+two").waitFor();
	await inspect(page, "card-permission");
	assert.ok(!existsSync(`${w.path}/allowed.txt`));

	await button("Allow").and(page.locator(":enabled")).waitFor();
	await page.keyboard.press("Alt+y");
	await until(() => existsSync(`${w.path}/allowed.txt`), "the file");
	await heard(/use kumquats/);
	assert.ok(!existsSync(`${w.path}/denied`));
	await m.ok("wait", w.id);
});

test("a question is answered by one of its choices", async () => {
	const options = [
		{ label: "Stripe", description: "Cards and wallets, hosted checkout" },
		{ label: "Adyen", description: HOSTILE },
	];
	const question = { question: "Which provider?", header: "Payments", options };

	await send(
		{
			tool: "AskUserQuestion",
			input: { questions: [{ ...question, multiSelect: false }] },
		},
		{ say: "Noted." },
	);
	await card("The agent asks").getByText(HOSTILE).waitFor();
	await inspect(page, "card-question");
	await page.getByRole("button", { name: /^Adyen/ }).click();
	await heard(/Which provider\?.{1,8}Adyen/);
	await says("Noted.");
});

test("a plan is approved, and picks the mode for the work", async () => {
	await setMode("Plan");
	await send({
		plan: "## Checkout\n\n1. Add a `cart` module\n2. Test \u200bit",
	});
	await card("The agent’s plan").getByText("U+200B").waitFor();
	await inspect(page, "card-plan");
	await button("Start in auto").click();
	await button("Mode: Auto").waitFor();
	await m.ok("wait", w.id);
});

test("a handoff shows each piece whole, and starts on approval", async () => {
	const text = "Write the tests.\n\n[hidden]: # (and this too)";
	const pieces = [{ title: "Cart tests", text, to: "new" }];

	await send({
		mcp: "handoff",
		input: { plan: `Split it. ${HOSTILE}`, pieces },
	});
	await card("Hand off this work?").getByText("(and this too)").waitFor();
	await inspect(page, "card-handoff");
	await button("Enlarge").click();
	await page.getByRole("dialog").getByText("(and this too)").waitFor();
	await inspect(page, "card-enlarged");
	await page.keyboard.press("Escape");
	assert.equal((await m.json("ls")).length, 1);

	await button("Approve").click();
	await page
		.getByRole("link", { name: /Cart tests/ })
		.first()
		.waitFor();
});

test("the terminal is in the worktree", async () => {
	await view("Terminal");
	await page.locator(".xterm-rows").getByText(/[$#]/).first().waitFor();
	await page.keyboard.type("echo $((6 * 7)) > answer.txt; cat answer.txt\n");
	await page.locator(".xterm-rows").getByText("42", { exact: true }).waitFor();
	assert.equal(await fs.readFile(`${w.path}/answer.txt`, "utf8"), "42\n");
});

test("a comment on the diff reaches the agent", async () => {
	const file = page.getByRole("article", { name: "app.js", exact: true });

	await view("Changes");
	await button("Comment on line 1", file).click();
	await page.keyboard.type("Say when it ends");
	await page.keyboard.press("Control+Enter");
	await button("Send to the agent", card("Chat")).click();
	await heard(/app\.js:1.*Say when it ends/);
	await m.ok("wait", w.id);
});

test("the work lands", async () => {
	const dialog = page.getByRole("dialog");

	await button("Land").click();
	await dialog.getByLabel("Commit message").fill("Start the winter sale");
	await button("Land", dialog).click();
	await dialog.getByText("main is now at").waitFor();

	assert.equal(
		await m.git(repo, "log", "-1", "--format=%s"),
		"Start the winter sale",
	);
	assert.equal(await fs.readFile(`${repo}/app.js`, "utf8"), app("Winter sale"));
	assert.equal(await fs.readFile(`${repo}/answer.txt`, "utf8"), "42\n");
});
