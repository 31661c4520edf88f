// Listing 100 worktrees, beside git listing the same ones.

import assert from "node:assert/strict";
import {
	alternate,
	report,
	rounds,
	timed,
	toyonctl,
	withMachines,
} from "../measure.mjs";

const WORKTREES = 100;

await withMachines(async (m) => {
	const repo = await m.repo();
	const list = ["git", "-C", repo, "worktree", "list"];

	for (let i = 0; i < WORKTREES; i++)
		await m.ok("sleep", await m.ok("new", "--project", repo));
	assert.equal((await m.json("ls")).length, WORKTREES);

	report({
		work: `ls, ${WORKTREES} worktrees`,
		unit: "ms",
		peer: "git worktree list",
		target: { better: 2 },
		...(await alternate(
			{ ours: () => timed(m, [toyonctl, "ls"]), theirs: () => timed(m, list) },
			rounds * 10,
		)),
	});
});
