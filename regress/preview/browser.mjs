// Debian's Chromium, and a stand-in for the page of Toyon's that frames previews.

import { chromium } from "playwright-core";
import { packages } from "./support.mjs";

const PATIENCE_MS = 200_000;

// Settings that give a worktree the packages which the set-up fetched.
export const WITH_PACKAGES = {
	setup: `mkdir -p node_modules && ln -sf ${packages}/* ${packages}/.bin node_modules`,
	allow: { read: [packages] },
};

export async function openBrowser(...args) {
	const browser = await chromium.launch({
		executablePath: "/usr/bin/chromium",
		args: ["--disable-gpu", "--disable-quic", ...args],
		timeout: PATIENCE_MS,
	});
	const context = await browser.newContext({
		// A stand-in page has no address, so Chromium takes it for a public one.
		permissions: ["local-network-access"],
		// With no GPU, each frame of a spinner is drawn by the processor.
		reducedMotion: "reduce",
	});

	context.setDefaultTimeout(PATIENCE_MS);
	return context;
}

export async function visit(context, url) {
	const page = await context.newPage();

	await page.goto(url);
	return page;
}

// Frames the URL in a page at that origin, which keeps the messages that it gets.
export async function framed(context, origin, url) {
	const page = await context.newPage();
	const body = `<script>heard = []; onmessage = (e) => heard.push(e.data)</script>
		<iframe src="${url}" width=800 height=600></iframe>`;

	await page.route(`${origin}/framer`, (route) =>
		route.fulfill({
			body,
			contentType: "text/html",
			headers: { "referrer-policy": "no-referrer" },
		}),
	);
	await page.goto(`${origin}/framer`);
	return {
		page,
		frame: page.frameLocator("iframe"),
		tell: (message) =>
			page.evaluate((data) => frames[0].postMessage(data, "*"), message),
		hears: async (type) =>
			(
				await page.waitForFunction(
					(wanted) => heard.find(({ toyon }) => toyon === wanted),
					type,
				)
			).jsonValue(),
	};
}
