// A user at the web UI, in Debian's Chromium.
//
//	const desk = await sitDown(m);		after the daemon has started
//	const page = await desk.open(`#/w/${id}/changes`);
//	await inspect(page, "changes");
//	await desk.leave();			fails if a page logged an error
//
// To look at every view, make the folder obj/shots and run these tests.

import assert from "node:assert/strict";
import fs from "node:fs";
import { nodeModules, obj } from "../lib/machine.mjs";
import { openBrowser } from "../preview/browser.mjs";

const AXE = fs.readFileSync(`${nodeModules}/axe-core/axe.min.js`, "utf8");
const SHOTS = `${obj}/shots`;

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

// Shows itself if it is ever taken for markup.
export const HOSTILE = `<img src=x onerror="window.hacked=1"><b id=hacked>x`;

// A page can ask about a worktree in the moment before it hears of its removal.
function isAboutRemoved(m, error) {
	const [, id] = error.match(/ 404 .*\/worktrees\/(\w{8})\//) ?? [];

	return id !== undefined && !fs.existsSync(`${m.toyonHome}/worktrees/${id}`);
}

export async function sitDown(m) {
	const context = await openBrowser();
	const origin = `http://toyon.localhost:${m.port}`;
	let errors = [];

	context.setDefaultTimeout(60_000);
	context.on("weberror", (error) => errors.push(error.error().stack));
	context.on("console", (message) => {
		const { url } = message.location();

		if (message.type() === "error" && !/^https?:\/\/[^/]*\.toyon\./.test(url))
			errors.push(`${message.text()} ${url}`);
	});

	return {
		context,
		origin,

		// Signs in as toyonctl's link does, and goes to that place.
		async open(place, size = DESKTOP) {
			const { ticket } = (await m.api("POST", "/tickets")).body;
			const page = await context.newPage();

			await page.setViewportSize(size);
			await page.goto(`${origin}/#ticket=${ticket}`);
			await page.locator("main.pane").waitFor();
			// The page first goes to the latest work, which could undo going elsewhere.
			if (size.width > PHONE.width) await page.waitForURL(/#\/\w/);
			if (place) await page.goto(`${origin}/${place}`);
			return page;
		},

		// For a test that makes a request fail: Chromium logs each.
		expectErrors(pattern) {
			assert.ok(
				errors.some((error) => pattern.test(error)),
				`no ${pattern}`,
			);
			errors = errors.filter((error) => !pattern.test(error));
		},

		async leave() {
			await context.browser().close();
			assert.deepEqual(
				errors.filter((error) => !isAboutRemoved(m, error)),
				[],
			);
		},
	};
}

export async function assertAccessible(page) {
	if (!(await page.evaluate(() => "axe" in window)))
		await page.evaluate(`${AXE}; 0`);

	// What is behind a dialog is inert, and is checked as its own view.
	const found = await page.evaluate(async () => {
		const { violations } = await window.axe.run(
			document.querySelector("dialog[open]") ?? document,
			{ iframes: false, preload: false, resultTypes: ["violations"] },
		);

		return violations;
	});

	assert.deepEqual(
		found
			.filter(({ impact }) => impact === "serious" || impact === "critical")
			.flatMap(({ id, nodes }) =>
				nodes.map(
					({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`,
				),
			),
		[],
	);
}

export async function assertStayedText(page) {
	assert.equal(await page.evaluate(() => window.hacked), undefined);
}

// Checks the page as it is, and saves four pictures of it if obj/shots exists.
export async function inspect(page, name) {
	await assertAccessible(page);
	await assertStayedText(page);
	if (!fs.existsSync(SHOTS)) return;

	const before = page.viewportSize();
	for (const [size, viewport] of Object.entries({ DESKTOP, PHONE })) {
		await page.setViewportSize(viewport);
		for (const colorScheme of ["dark", "light"]) {
			await page.emulateMedia({ colorScheme });
			await page.screenshot({
				path: `${SHOTS}/${name}-${size.toLowerCase()}-${colorScheme}.png`,
				animations: "disabled",
			});
		}
	}
	await page.setViewportSize(before);
}
