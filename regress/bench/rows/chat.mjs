// From a click on a worktree to its last answer on the screen, by the page's clock.

import { addTurn, ordinaryTurns, writeChat } from "../../browser/history.mjs";
import { sitDown } from "../../browser/support.mjs";
import { alternate, report, rounds, withMachines } from "../measure.mjs";

const LONG = 100_000;
const SHORT = 100;
const LAST = "That was the last.";

async function chatOf(m, repo, count) {
	const worktree = await m.worktree(repo);
	const last = [{ type: "agent", text: LAST }];

	await writeChat(
		m,
		worktree,
		addTurn(ordinaryTurns(count), count, "And?", last),
	);
	return worktree.id;
}

// Runs in the page.
async function openTime([id, last]) {
	const transcript = () => document.querySelector("[role=log]");
	const drawn = (condition) =>
		new Promise((resolve) => {
			const observer = new MutationObserver(() => {
				if (!condition()) return;
				observer.disconnect();
				requestAnimationFrame(() => setTimeout(resolve));
			});

			observer.observe(document.body, { childList: true, subtree: true });
		});
	const start = performance.now();

	location.hash = `#/w/${id}/chat`;
	await drawn(() => transcript()?.textContent.includes(last));
	const took = performance.now() - start;

	location.hash = "#/archive";
	await drawn(() => !transcript());
	return took;
}

await withMachines(async (m) => {
	const repo = await m.repo();
	const long = await chatOf(m, repo, LONG);
	const short = await chatOf(m, repo, SHORT);
	const desk = await sitDown(m);

	try {
		const page = await desk.open("#/archive");
		const open = (id) => () => page.evaluate(openTime, [id, LAST]);

		await page.getByRole("heading", { name: "Archive", exact: true }).waitFor();
		report({
			work: `opening a chat of ${LONG.toLocaleString("en")} events`,
			unit: "ms",
			peer: `of ${SHORT}`,
			target: { within: 2 },
			...(await alternate(
				{ ours: open(long), theirs: open(short) },
				rounds * 10,
			)),
		});
	} finally {
		await desk.leave();
	}
});
