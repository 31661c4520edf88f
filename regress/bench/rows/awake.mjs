// What each further awake worktree adds: its network and both its sandboxes.

import { succeeded } from "../../lib/machine.mjs";
import { alternate, memory, report, withMachines } from "../measure.mjs";

const FURTHER = 10;

await withMachines(async (m) => {
	const repo = await m.repo();
	const { pid } = await m.json("start");
	const further = [];

	async function wake(id) {
		for (const agent of [false, true])
			succeeded(await m.sh(id, "true", { agent }), "exec");
	}

	async function each() {
		for (const id of further) await m.ok("sleep", id);
		const before = memory(pid);
		for (const id of further) await wake(id);
		return (memory(pid) - before) / FURTHER;
	}

	await wake((await m.worktree(repo)).id);
	while (further.length < FURTHER) further.push((await m.worktree(repo)).id);
	report({
		work: "each further awake worktree (PSS)",
		unit: "MB",
		target: { limit: 4 },
		...(await alternate({ ours: each })),
	});
});
