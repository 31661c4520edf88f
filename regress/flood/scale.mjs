// usage: node scale.mjs SIZE [NAME...]
// Does each kind of work at SIZE times its usual size, and at ten times that, and
// fails if the cost grows much faster.  Time is the processor's, so other load on
// the machine matters little.

import assert from "node:assert/strict";
import fs from "node:fs";
import { isolatedAloud } from "../lib/isolate.mjs";
import { machine } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import { megabytes, processes, procFile, rogueAgent } from "./support.mjs";
import { WORKS } from "./works.mjs";

// Of linear work 10 at most, and of quadratic work up to 100.
const GROWTH_MAX = 15;
const MS_PER_TICK = 10;

const [size, ...names] = process.argv.slice(2);

// Of all that runs or has been waited for, less this program and the agent.
function milliseconds() {
	let sum = 0;

	for (const { pid, name } of processes(/./)) {
		const fields = procFile(pid, "stat").replace(/.*\) /, "").split(" ");

		sum += (Number(fields[13] ?? 0) + Number(fields[14] ?? 0)) * MS_PER_TICK;
		if (name !== "node")
			sum += Number(procFile(pid, "schedstat").split(" ")[0]) / 1e6;
	}
	return sum;
}

const peak = () =>
	Math.max(
		...processes(/^toyon[-d]/).map(({ pid }) => megabytes(pid, "VmHWM")),
	);

async function measure(work, count) {
	const m = await machine();

	try {
		await rogueAgent(m);
		const repo = await m.repo();
		const w = await m.worktree(repo, "--agent", "rogue");
		const tab = await connect(null, m);
		const api = async (method, route, body) => {
			const reply = await m.api(
				method,
				route.replace("~", `/worktrees/${w.id}`),
				{ body },
			);

			assert.equal(reply.status, 200, reply.body.error);
			return reply.body;
		};

		tab.open("/events");
		tab.open(`/worktrees/${w.id}/chat`);
		const before = milliseconds();

		await work({ m, repo, w, api }, Math.ceil(count));
		return { time: milliseconds() - before, memory: peak() };
	} finally {
		await m.ctl(["stop"]);
		fs.rmSync(m.dir, { recursive: true, force: true });
	}
}

async function compare(name) {
	const { usual, bounded, work } = WORKS[name];
	const count = usual * (bounded ? Math.min(size, 1) : size);
	const small = await measure(work, count);
	const large = await measure(work, count * 10);
	const growth = (of) => large[of] / small[of];
	const figures = (of, unit) =>
		`${small[of].toFixed().padStart(6)} ${large[of].toFixed().padStart(6)} ${unit} (${growth(of).toFixed(1).padStart(4)})`;
	const linear = growth("time") < GROWTH_MAX && growth("memory") < GROWTH_MAX;

	console.error(
		`${linear ? "ok  " : "FAIL"} ${name.padEnd(11)} ${String(count).padStart(8)}`,
		figures("time", "ms"),
		figures("memory", "MB"),
	);
	if (!linear) process.exitCode = 1;
}

if (!(size > 0) || !names.every((name) => name in WORKS)) {
	console.error(`usage: scale.mjs SIZE [${Object.keys(WORKS).join(" ")}]`);
	process.exitCode = 2;
} else if (process.env.REGRESS_ISOLATED === undefined)
	process.exitCode = (await isolatedAloud(process.argv)).code ?? 1;
else {
	console.error(
		"     work            size   time, at 1 and 10     largest process",
	);
	for (const name of names.length > 0 ? names : Object.keys(WORKS))
		await compare(name);
}
