// The preview pane, with an ordinary app in it and with a hostile one.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { only, script, scriptedAgent } from "../lib/agents.mjs";
import { machine, root, until } from "../lib/machine.mjs";
import { project } from "../preview/support.mjs";
import { HOSTILE, inspect, sitDown } from "./support.mjs";

const m = await machine();
await scriptedAgent(m);

const repo = await project(
	m,
	{ run: { web: "node shop.mjs", api: "node app.mjs" } },
	{ "shop.mjs": fs.readFileSync(`${root}/regress/browser/shop.mjs`, "utf8") },
);
const make = (title, at = repo) =>
	m.worktree(at, "--agent", "scripted", "--title", title);
const [one, two] = [await make("Restyle the shop"), await make("Add a cart")];
const desk = await sitDown(m);
after(async () => {
	try {
		// Chromium logs the one refused navigation again and again.
		desk.expectErrors(/top-level window is sandboxed/);
	} finally {
		await desk.leave().finally(() => m.close());
	}
});

const page = await desk.open(`#/w/${one.id}/preview`);
const address = page.getByRole("textbox", { name: "Address" });
const message = page.getByRole("textbox", { name: "Message" });
const chips = page.getByRole("list", { name: "Goes with the message" });
const gate = page.getByRole("button", { name: /^The keyboard is back/ });
const button = (name) => page.getByRole("button", { name, exact: true });
const inside = ({ title }) =>
	page.frameLocator(`iframe[title="Preview of ${title}"]:visible`);
const app = inside(one);

const go = (place) => page.evaluate((to) => location.assign(to), place);
const shows = (path, w = one) =>
	inside(w)
		.getByRole("heading", { name: `At ${path}`, exact: true })
		.waitFor();
const addressIs = (path) =>
	until(async () => (await address.inputValue()) === path, `to be at ${path}`);
const focused = (what) => what.and(page.locator(":focus")).waitFor();
const sent = async () => only(await m.events(one.id), "user");

// Runs as the app's own script would.
const asApp = (act, data) => app.locator("html").evaluate(act, data);

// Messages keep their order, so the last one's effect shows that all were read.
let marks = 0;
async function post(...all) {
	const url = `/mark${++marks}`;

	await asApp(
		(_, list) => {
			for (const data of list)
				parent.postMessage({ url: location.href, ...data }, "*");
		},
		[...all, { toyon: "moved", url }],
	);
	await addressIs(url);
}

async function choose(item) {
	await page.getByRole("button", { name: /^Server:/ }).click();
	await page.getByRole("menu").getByText(item).click();
}

test("the address follows the app, and back leaves Toyon's history alone", async () => {
	await app.getByLabel("Search").fill("cups");
	await inspect(page, "preview");
	await app.getByText("Cart").click();
	await addressIs("/cart?items=2");

	await go(`#/w/${one.id}/walls`);
	await go(`#/w/${one.id}/preview`);
	await button("Back").click();
	await shows("/");
	assert.equal(await app.getByLabel("Search").inputValue(), "cups");
	assert.equal(page.url(), `${desk.origin}/#/w/${one.id}/preview`);
	await button("Forward").click();
	await shows("/cart");

	await app.getByText("About").click();
	await addressIs("/about");
	await button("Back").click();
	await shows("/cart");
});

test("the address bar goes anywhere in the preview, and nowhere else", async () => {
	for (const outside of [two.preview, "//example.test", "javascript:1"]) {
		await address.fill(outside);
		await address.press("Enter");
		await page.getByText("outside the preview").waitFor();
		await button("Dismiss").click();
	}
	await shows("/cart");

	await address.fill("sale#top");
	await address.press("Enter");
	await shows("/sale");
	await app.getByLabel("Search").fill("stale");
	await button("Reload").click();
	await until(async () => (await app.getByLabel("Search").inputValue()) === "");

	const opened = desk.context.waitForEvent("page");
	await button("Open in a tab").click();
	await (await opened).waitForURL(`${one.preview}/sale#top`);
	await (await opened).close();
});

test("the page gets a phone's width or a desktop's", async () => {
	const widthIs = (n) =>
		until(async () => Math.abs((await asApp(() => innerWidth)) - n) <= 1);

	await button("Phone width").click();
	await widthIs(390);
	await inspect(page, "preview-narrow");
	await button("Desktop width").click();
	await widthIs(1280);
	await button("Fit the pane").click();
});

test("scroll, form and route outlast another worktree, view and server", async () => {
	await app.getByLabel("Search").fill("kettle");
	await asApp(() => scrollTo(0, 700));
	await go(`#/w/${two.id}/preview`);
	await shows("/", two);
	await go(`#/w/${two.id}/chat`);
	await go("#/archive");
	await page.getByRole("heading", { name: "Archive", exact: true }).waitFor();
	await go(`#/w/${one.id}/preview`);
	await choose("api");
	await app.getByText('"method":"GET"').waitFor();
	await choose("web");

	await addressIs("/sale#top");
	assert.equal(await app.getByLabel("Search").inputValue(), "kettle");
	assert.equal(await asApp(() => scrollY), 700);
});

test("a picked element goes into the message, by pointer or by keys", async () => {
	const picking = () =>
		app.locator("html > div").waitFor({ state: "attached" });

	await button("Pick an element").click();
	await picking();
	await app.getByText("Buy").hover();
	await inspect(page, "preview-picking");
	await app.getByText("Buy").click();
	await chips.getByText("<button> BuyButton.svelte:14").waitFor();
	await focused(message);

	await page.keyboard.press("Alt+p");
	await picking();
	await page.keyboard.press("ArrowDown");
	await page.keyboard.press("Enter");
	await chips.getByText("<nav>").waitFor();
	await focused(message);
	await page.keyboard.type("Make it blue\n");

	const [{ text }] = await until(async () => (await sent()).length && sent());
	assert.match(text, /^Make it blue\n.*src\/lib\/BuyButton.svelte:14\n/s);
	await chips.waitFor({ state: "hidden" });
});

test("the page's errors are counted, listed and put in the message", async () => {
	await asApp((_, text) => {
		for (const message of [text, text, "cart.total is not a function"])
			dispatchEvent(new ErrorEvent("error", { message }));
	}, HOSTILE);
	await button("2 errors").click();

	const list = page.getByRole("region", { name: "Page errors" });
	await list.getByText("2×").click();
	await list.getByRole("button", { name: "Send to the agent…" }).click();
	await inspect(page, "preview-errors");
	await button("Remove 2 page errors").click();
	await button("Reload").click();
	await list.getByText("None since").waitFor();
	await button("Close").click();
});

test("a hostile page's messages are dropped or cut to size", async () => {
	const forged = { toyon: "picked", html: "<forged>" };

	await post(forged, { toyon: "ready", url: "http://example.test/" });
	assert.equal(await chips.count(), 0);

	// A frame inside the page has its origin, and so has the worktree out of view.
	await asApp((html) => {
		const inner = html.appendChild(document.createElement("iframe"));

		inner.contentWindow.eval(
			`top.postMessage({ toyon: "error", url: "/" }, "*")`,
		);
	});
	await asApp((html) => html.lastChild.remove());
	await post({ toyon: "error", url: "http://example.test/" }, { toyon: {} });
	assert.equal(await page.getByRole("button", { name: /\d error/ }).count(), 0);

	await post(
		...Array.from({ length: 150 }, (_, i) => ({
			toyon: "error",
			message: `${i}\u202e`.padEnd(10_000, "x"),
			stack: { not: "text" },
		})),
	);
	await button("100 errors").click();
	const shown = await page.locator("summary bdi").first().textContent();
	assert.equal(shown, "0".padEnd(1999, "x"));
	await button("Close").click();
});

test("a hostile page cannot turn a key into a message or an answer", async () => {
	const cards = () => m.json("cards", one.id);
	const settled = async () => {
		await m.ok("wait", one.id);
		return [(await sent()).length, (await cards()).length];
	};

	await m.ok("mode", one.id, "ask");
	await m.ok("send", one.id, script({ run: "true" }));
	await button("Allow").and(page.locator(":enabled")).waitFor();
	await message.fill("Not ready to go");
	const before = await settled();

	async function pressAll() {
		for (const key of ["Alt+y", "Control+Enter", "Enter"])
			await page.keyboard.press(key);
		await post();
		assert.deepEqual(await settled(), before);
	}

	await app.getByLabel("Search").click();
	await asApp(() => top.focus());
	await page.waitForFunction(() => document.activeElement === document.body);
	await pressAll();

	await app.getByLabel("Search").click();
	await post({ toyon: "leave" });
	await focused(gate);
	await pressAll();

	await app.getByText("Buy").click();
	await page.keyboard.press("Tab");
	await focused(page.getByRole("separator", { name: "The chat’s width" }));
	await pressAll();

	await button("Pick an element").click();
	await post({ toyon: "picked", html: HOSTILE, component: HOSTILE });
	await focused(message);
	await pressAll();
	await inspect(page, "preview-hostile");

	await button("Allow").and(page.locator(":enabled")).waitFor();
	await message.click();
	await page.keyboard.press("Alt+y");
	await until(async () => (await cards()).length === 0);
});

test("the keyboard gets out of the page, and a page that loads leaves it", async () => {
	await app.getByLabel("Search").click();
	await page.keyboard.press("Shift+Escape");
	await focused(gate);
	await page.keyboard.press("Alt+g");
	await focused(address);

	// Playwright's look into the frame would count as the user's gesture.
	await page.keyboard.type("/autofocus\n");
	await addressIs("/focused");
	await focused(address);
});

test("the page opens tabs and dialogs, but never replaces Toyon's page", async () => {
	const here = page.url();
	const opened = desk.context.waitForEvent("page");

	await asApp(() => void open("/popup"));
	const popup = await opened;
	await popup.getByText("At /popup").waitFor();
	assert.equal(await popup.evaluate(() => opener), null);
	await popup.close();

	page.once("dialog", (dialog) => dialog.accept());
	assert.equal(await asApp(() => confirm("Sure?")), true);

	await app.getByText("Buy").click();
	await assert.rejects(
		asApp(() => top.location.replace("/phishing")),
		/SecurityError/,
	);
	assert.equal(page.url(), here);
});

test("a crashed server shows its log, which can go to the agent", async () => {
	await go(`#/w/${two.id}/preview`);
	await choose("Show its log");
	await page.getByText("The shop is open").waitFor();
	await inspect(page, "preview-log");
	await button("Close").click();

	fs.writeFileSync(`${two.path}/broken`, HOSTILE);
	await choose("Restart it");
	await page.getByRole("region", { name: "Log" }).getByText(HOSTILE).waitFor();
	await button("Send to the agent…").click();
	await chips.getByText("Log of web").waitFor();
	await inspect(page, "preview-crashed");

	fs.rmSync(`${two.path}/broken`);
	await choose("Restart it");
	await inside(two).getByText("Buy").click();
});

test("from no server to a page, each state says what comes next", async () => {
	const bare = await m.repo();
	const w = await make("Start the shop", bare);
	const wait = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;
	const editor = page.getByRole("textbox", { name: "toyon.json" });
	const retype = async (text) => {
		await editor.press("Control+a");
		await editor.press("Backspace");
		await page.keyboard.insertText(text);
	};

	await go(`#/w/${w.id}/preview`);
	await page.getByText("has no dev server").waitFor();
	await inspect(page, "preview-none");

	fs.copyFileSync(`${repo}/shop.mjs`, `${w.path}/shop.mjs`);
	await button("Edit the settings").click();
	await editor.getByText('"check": null').waitFor();
	await retype('{ "chek": "" }');
	await button("Save").click();
	await page.getByText(/toyon.json:1: "chek"/).waitFor();
	desk.expectErrors(/409.*settings/);
	await inspect(page, "settings");
	await retype(
		JSON.stringify({
			setup: wait("set"),
			run: { web: `${wait("go")}; node shop.mjs` },
		}),
	);
	await page.keyboard.press("Control+s");
	await page.getByText("settings wait for you").waitFor();
	await button("Approve").click();
	await page.getByText("Starting web").waitFor();
	await inspect(page, "preview-starting");

	const setup = m.ok("setup", w.id);
	await page.getByRole("heading", { name: "Setting up" }).waitFor();
	fs.writeFileSync(`${w.path}/set`, "");
	await setup;
	fs.writeFileSync(`${w.path}/go`, "");
	await inside(w).getByText("Buy").click();
});

test("a change of the files reloads a page, unless that would lose something", async () => {
	const w = await make("Plain pages");
	const body = inside(w).locator("body");
	let changes = 0;

	// Toyon's script hears first, and a reload that it starts is seen at once.
	async function reloads() {
		await body.evaluate(() => {
			navigation.onnavigate = (event) => {
				event.preventDefault();
				window.reloaded = true;
			};
			window.heard = new Promise((resolve) =>
				addEventListener(
					"message",
					({ data }) => data.toyon === "changed" && resolve(!!window.reloaded),
				),
			);
		});
		await m.ctl(["save", w.id, `file${++changes}`], { input: "x" });
		return body.evaluate(() => window.heard);
	}
	async function visit(path) {
		await address.fill(path);
		await address.press("Enter");
		await shows(path, w);
	}

	await go(`#/w/${w.id}/preview`);
	await shows("/", w);
	assert.equal(await reloads(), false);

	await visit("/plain");
	assert.equal(await reloads(), true);
	await body.evaluate(() => {
		window.reloaded = false;
	});
	await inside(w).getByLabel("Search").fill("cups");
	assert.equal(await reloads(), false);
});
