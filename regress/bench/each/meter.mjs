// What a piece of work costs.  The namespace holds nothing but the benchmark, so
// all of its processes count but this one.

import fs from "node:fs";
import { setTimeout } from "node:timers/promises";

const MS_PER_TICK = 10;
const QUIET_LOOKS = 2;
const SETTLING_MINUTES = 10;

function processes() {
	return fs.readdirSync("/proc").flatMap((pid) => {
		try {
			const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
			const [, name, rest] = /\((.*)\) (.*)/s.exec(stat);

			return /^\d+$/.test(pid) ? { pid, name, fields: rest.split(" ") } : [];
		} catch {
			return []; // It has gone, or is no process.
		}
	});
}

// A process's own time, and that of the children that it has collected.
function processorTime() {
	const ticks = processes().flatMap(({ pid, fields }) =>
		fields.slice(Number(pid) === process.pid ? 13 : 11, 15),
	);

	return MS_PER_TICK * ticks.reduce((sum, n) => sum + Number(n), 0);
}

const lastPid = () =>
	Number(fs.readFileSync("/proc/loadavg", "utf8").split(" ").at(-1));

// Waits for what Toyon does unasked, such as making a spare, to end.
export async function settle() {
	const isBusy = ({ pid, name, fields: [state] }) =>
		name === "git" ||
		("RD".includes(state) &&
			Number(pid) !== process.pid &&
			!/chrom/.test(name));
	const deadline = Date.now() + SETTLING_MINUTES * 60_000;

	for (let quiet = 0; quiet < QUIET_LOOKS; ) {
		await setTimeout(5);
		quiet = processes().some(isBusy) ? 0 : quiet + 1;
		if (Date.now() > deadline) throw new Error("Toyon never came to rest");
	}
}

// The work may give its own time.  What it leaves running is no part of that,
// but counts in the processor's time and among the processes and threads.
export async function meter(work) {
	const [cpu, pid, start] = [processorTime(), lastPid(), performance.now()];
	const own = await work();
	const ms = typeof own === "number" ? own : performance.now() - start;

	await settle();
	return { ms, cpu: processorTime() - cpu, started: lastPid() - pid };
}
