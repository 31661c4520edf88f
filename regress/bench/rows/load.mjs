// The scripts that Chromium fetches to show a chat with Markdown.  A block of
// code is readable at once too; its highlighter follows, and is not counted.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { ordinaryTurns, writeChat } from "../../browser/history.mjs";
import { sitDown } from "../../browser/support.mjs";
import { get } from "../../preview/support.mjs";
import { report, withMachines } from "../measure.mjs";

await withMachines(async (m) => {
	const worktree = await m.worktree(await m.repo());
	const scripts = new Set();

	await writeChat(m, worktree, ordinaryTurns(100));
	const desk = await sitDown(m);

	desk.context.on("response", (response) => {
		if (response.url().endsWith(".js")) scripts.add(response.url());
	});
	try {
		const page = await desk.open(`#/w/${worktree.id}/chat`);

		await page.getByRole("log").locator("strong").last().waitFor();
		await page.waitForLoadState("networkidle");
		const bodies = await Promise.all(
			[...scripts].map(
				async (url) => (await get(url, new URL(url).pathname)).bytes,
			),
		);

		assert.ok(bodies.length > 0);
		report({
			work: "the UI's first load, JavaScript, gzipped",
			unit: "KB",
			target: { limit: 80 },
			ours: bodies.reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000,
		});
	} finally {
		await desk.leave();
	}
});
