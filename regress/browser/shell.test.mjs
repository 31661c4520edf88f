// The frame of the web UI: signing in, the rail, the palette and the keys.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { HOSTILE, inspect, PHONE, sitDown } from "./support.mjs";

const m = await machine();

await scriptedAgent(m);
await m.ok("start");

const desk = await sitDown(m);
const repo = await m.repo({ name: "src/storefront" });
const made = {};
let page;

after(() => desk.leave().finally(() => m.close()));

const rail = () => page.getByRole("navigation", { name: "Projects" });
const entry = (title) => rail().getByRole("link").filter({ hasText: title });
const shows = (title) =>
	page.getByRole("heading", { level: 1, name: title }).waitFor();

async function runCommand(words) {
	await page.keyboard.press("Control+k");
	await page.getByRole("combobox", { name: /run a command/ }).fill(words);
	await page.keyboard.press("Enter");
}

test("without a ticket the page says how to get one, and a ticket works once", async () => {
	const { ticket } = (await m.api("POST", "/tickets")).body;

	page = await desk.context.newPage();
	await m.api("POST", "/session", { body: { ticket } });
	await page.goto(`${desk.origin}/#ticket=${ticket}`);
	await shows("Open Toyon from its machine");
	await page.getByRole("alert").waitFor();
	await inspect(page, "signed-out");
	desk.expectErrors(/session/);

	// A link opened in another tab signs this one in too.
	await (await desk.open()).close();
	await shows("Open a project");
	assert.doesNotMatch(page.url(), /ticket/);
});

test("a project is picked from the folders, and a wrong path is explained", async () => {
	await page.getByLabel(/path or URL/).fill(m.dir);
	await page.keyboard.press("Enter");
	await page
		.getByRole("alert")
		.getByText(/git repository/)
		.waitFor();
	desk.expectErrors(/projects/);

	await page.getByRole("button", { name: "src" }).click();
	await page.getByRole("button", { name: /storefront/ }).waitFor();
	await inspect(page, "open");
	await page.getByRole("button", { name: /storefront/ }).click();
	await shows("New worktree");
	await rail()
		.getByRole("button", { name: "storefront", exact: true })
		.waitFor();
});

test("the rail shows which work, wait, failed or are ready, and how much changed", async () => {
	const steps = {
		"Add a dark theme": () => [{ say: "Looking." }, { hang: true }],
		"Move checkout to Stripe": () => [{ form: {}, message: "Go on?" }],
		"Speed up search": () => [{ fail: "Out of credit" }],
		[HOSTILE]: ({ path }) => [{ write: `${path}/a.txt`, text: "1\n2\n3\n" }],
	};

	for (const [title, of] of Object.entries(steps)) {
		made[title] = await m.worktree(
			repo,
			"--agent",
			"scripted",
			"--title",
			title,
		);
		await m.ok("send", made[title].id, script(...of(made[title])));
	}
	await entry("dark theme").getByText("Working").waitFor();
	await entry("Stripe").getByText("Needs you").waitFor();
	await entry("search").getByText("Failed").waitFor();
	await entry(HOSTILE).getByText("Ready").waitFor();
	await entry(HOSTILE).getByText("+3 −0").waitFor();

	const later = await desk.open();
	await later.addInitScript(() => {
		const now = Date.now;

		Date.now = () => now() + 2.5 * 3600_000;
	});
	await later.reload();
	await later.getByRole("link", { name: /search 2h/ }).waitFor();
	await later.close();
	await inspect(page, "rail");
});

test("the tab counts what waits, and one key goes there", async () => {
	assert.match(await page.title(), /^\(1\) /);
	assert.match(await page.getAttribute("link[rel=icon]", "href"), /waiting/);

	await page.keyboard.press("Alt+a");
	await shows("Move checkout to Stripe");
	await m.ok("answer", (await m.json("cards"))[0].id, "yes");
	await until(async () => !/^\(/.test(await page.title()), "the count to go");
});

test("a card that comes while the user is away makes a notification", async () => {
	const { id } = made["Move checkout to Stripe"];
	const away = await desk.context.newPage();

	await desk.context.grantPermissions(["notifications"]);
	await away.addInitScript(() => {
		document.hasFocus = () => false;
		ServiceWorkerRegistration.prototype.showNotification = (
			title,
			{ body },
		) => {
			window.told = `${title}: ${body}`;
		};
	});
	await away.goto(desk.origin);
	await away.getByRole("link", { name: /Stripe/ }).waitFor();
	await turn(m, id, script({ form: {}, message: "Sure?" }));
	await away.waitForFunction(() => /Stripe: .* question/.test(window.told));
	await away.close();
});

test("the palette and the keys reach worktrees, views and commands", async () => {
	await page.keyboard.press("Control+k");
	await page.getByRole("option").first().waitFor();
	await inspect(page, "palette");
	await page.keyboard.press("Escape");

	await runCommand("dark theme add");
	await shows("Add a dark theme");
	await page.keyboard.press("Alt+ArrowUp");
	await shows("Move checkout to Stripe");

	await runCommand("theme light");
	await page.locator("html[data-theme=light]").waitFor();
	await runCommand("follow the system");

	await runCommand("keyboard");
	await page.getByRole("dialog").getByText("Next worktree").waitFor();
	await inspect(page, "shortcuts");
	await page.keyboard.press("Escape");
});

test("search finds a chat by what was said in it", async () => {
	await turn(m, made[HOSTILE].id, `A kumquat, and ${HOSTILE}`);
	await page.keyboard.press("Control+Shift+f");
	await page.getByRole("combobox", { name: "Search chats" }).fill("kumquat");
	await page.getByRole("option").first().waitFor();
	await inspect(page, "search");
	await page.keyboard.press("Enter");
	await shows(HOSTILE);
});

test("a pane keeps its width over a reload", async () => {
	const width = async () => (await rail().boundingBox()).width;
	const edge = await page.getByRole("separator").first().boundingBox();
	const before = await width();

	await page.mouse.move(edge.x, 300);
	await page.mouse.down();
	await page.mouse.move(edge.x + 60, 300);
	await page.mouse.up();
	await page.reload();
	assert.ok(Math.abs((await width()) - before - 60) <= 2);
});

test("a worktree is archived and restored, and its work is not deleted unasked", async () => {
	const { id } = made[HOSTILE];

	await page.getByRole("button", { name: "More", exact: true }).click();
	await inspect(page, "menu");
	await page.getByRole("menuitem", { name: "Archive" }).click();
	await entry(HOSTILE).waitFor({ state: "detached" });
	await rail().getByRole("link", { name: "Archive" }).click();
	await page.getByRole("button", { name: "Restore" }).waitFor();
	await inspect(page, "archive");
	await page.getByRole("button", { name: "Restore" }).click();
	await shows(HOSTILE);

	await page.getByRole("textbox", { name: "Message" }).fill("Never sent");
	await runCommand("delete");
	await page.getByRole("button", { name: "Delete" }).click();
	await page.getByRole("dialog").getByRole("alert").waitFor();
	await inspect(page, "delete");
	desk.expectErrors(new RegExp(id));

	assert.match(await page.getByRole("dialog").innerText(), /or tick the box/);
	await page.getByLabel(/has not landed/).check();
	await page.getByRole("button", { name: "Delete" }).click();
	await entry(HOSTILE).waitFor({ state: "detached" });
	assert.ok(!(await m.json("ls", "--all")).some((w) => w.id === id));
	await page.waitForFunction((key) => !(key in localStorage), `draft ${id}`);
});

test("the machine's dialog tries the walls", async () => {
	await page.getByRole("button", { name: "This machine" }).click();
	await page.getByRole("button", { name: "Try them" }).click();
	await page.getByText("Passed").first().waitFor({ state: "attached" });
	await inspect(page, "machine");
	await page.keyboard.press("Escape");
});

test("a phone shows one pane at a time", async () => {
	const small = await desk.open(undefined, PHONE);

	await small.getByRole("link", { name: /Speed up search/ }).waitFor();
	await small.getByRole("link", { name: /Speed up search/ }).click();
	await small.getByRole("region", { name: "Chat" }).first().waitFor();
	assert.equal(
		await small.getByRole("navigation", { name: "Projects" }).count(),
		0,
	);
	assert.equal(
		await small.evaluate(() => document.body.scrollWidth),
		PHONE.width,
	);

	await small.getByRole("button", { name: "All worktrees" }).click();
	await small.getByRole("navigation", { name: "Projects" }).waitFor();
	await small.close();
});

test("Chromium would install it", async () => {
	const chrome = await desk.context.newCDPSession(page);
	const { installabilityErrors } = await chrome.send(
		"Page.getInstallabilityErrors",
	);

	// A test's browser has no profile to install into.
	assert.deepEqual(
		installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
		[],
	);
	assert.deepEqual((await chrome.send("Page.getAppManifest")).errors, []);
});

test("a preview cannot frame the page", async () => {
	const other = await desk.context.newPage();
	const url = `http://x.toyon.localhost:${m.port}/framer`;
	const body = `<iframe src="${desk.origin}/"></iframe>`;
	const refused = other.waitForEvent("console", (line) =>
		line.text().includes("frame-ancestors"),
	);

	await desk.context.grantPermissions(["local-network-access"]);
	await other.route(url, (route) =>
		route.fulfill({ body, contentType: "text/html" }),
	);
	await other.goto(url);
	await refused;
	await other.close();
	desk.expectErrors(/frame-ancestors/);
});

test("the rail has the projects by name, whichever was opened first", async () => {
	await m.ok("open", "--yes", "--no-browser", await m.repo({ name: "Api" }));

	const names = rail().getByRole("button", { name: /^(Api|storefront)$/ });
	await names.nth(1).waitFor();
	assert.deepEqual(await names.allTextContents(), ["Api", "storefront"]);
});

test("a stopped daemon is said to be, and the page catches up when it is back", async () => {
	await m.ok("stop");
	await page.getByText("Reconnecting to Toyon").waitFor();
	await inspect(page, "offline");
	assert.equal(await page.getByText("has been upgraded").count(), 0);
	await page.route("**/main.js", (route) =>
		route.fulfill({ headers: { etag: "another" } }),
	);

	const fresh = await desk.context.newPage();
	await fresh.goto(desk.origin);
	await fresh.getByText("toyonctl start").waitFor();

	await m.worktree(repo, "--agent", "scripted", "--title", "Made meanwhile");
	await entry("Made meanwhile").waitFor();
	await fresh.getByRole("link", { name: /Made meanwhile/ }).waitFor();
	assert.equal(await page.getByText("Reconnecting to Toyon").count(), 0);
	await page.getByText("has been upgraded").waitFor();
	desk.expectErrors(/ERR_CONNECTION|ERR_FAILED|WebSocket|50[23]/);
});
