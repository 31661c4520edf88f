// What the rows share: rounds, clocks, and a look at a tree of processes.

import fs from "node:fs";
import { bin, fixture, machine, succeeded } from "../lib/machine.mjs";

export const toyonctl = `${bin}/toyonctl`;
export const rounds = Number(process.argv[2]);

export function median(values) {
	const sorted = [...values].sort((a, b) => a - b);
	const middle = (sorted.length - 1) / 2;

	return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

// Takes { name: async () => figure } and gives { name: median }.  All take a
// turn in each round, a different one first.  A first round warms up.
export async function alternate(contestants, count = rounds) {
	const all = Object.entries(contestants).map((pair) => [...pair, []]);

	for (let round = 0; round <= count; round++) {
		for (const [, take, figures] of all) figures.push(await take());
		all.push(all.shift());
	}
	return Object.fromEntries(
		all.map(([name, , figures]) => [name, median(figures.slice(1))]),
	);
}

// In milliseconds.  A command that fails has no time.
export async function timed(m, argv, options) {
	const result = await m.run([fixture("stopwatch"), ...argv], options);

	return Number(succeeded(result, argv.join(" ")));
}

// A figure is { work, unit, ours, peer, theirs, target }.
export function report(figure) {
	console.log(JSON.stringify(figure));
}

// Gives the body a fresh machine for each argument that it takes.
export async function withMachines(body) {
	const machines = [];

	try {
		while (machines.length < body.length) machines.push(await machine());
		await body(...machines);
	} finally {
		for (const m of machines) await m.close();
	}
}

// A process or a thread may go while we look at it; no other fault is let by.
function unlessGone(look, otherwise) {
	try {
		return look();
	} catch (error) {
		if (error.code === "ENOENT" || error.code === "ESRCH") return otherwise;
		throw error;
	}
}

const read = (file) => unlessGone(() => fs.readFileSync(file, "utf8"), "");
const field = (text, name) =>
	Number(text.match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))?.[1] ?? 0);

function family(top) {
	const parents = fs
		.readdirSync("/proc")
		.filter((name) => /^\d+$/.test(name))
		.map((pid) => [Number(pid), field(read(`/proc/${pid}/status`), "PPid")]);
	const members = [top];

	for (const member of members)
		for (const [pid, parent] of parents)
			if (parent === member) members.push(pid);
	return members;
}

// The proportional set size of a process and all its descendants, in MB.
export function memory(top) {
	return family(top)
		.map((pid) => field(read(`/proc/${pid}/smaps_rollup`), "Pss") / 1024)
		.reduce((a, b) => a + b);
}

// How often each of their threads has gone to sleep so far.
function sleeps(top) {
	const threads = family(top).flatMap((pid) =>
		unlessGone(() => fs.readdirSync(`/proc/${pid}/task`), []),
	);

	return threads.map((tid) => [
		tid,
		field(read(`/proc/${tid}/status`), "voluntary_ctxt_switches"),
	]);
}

// Returns a function that gives the wake-ups a second since this call.
export function wakeUps(top) {
	const before = new Map(sleeps(top));
	const start = performance.now();

	return () =>
		sleeps(top).reduce((n, [tid, now]) => n + now - (before.get(tid) ?? 0), 0) /
		((performance.now() - start) / 1000);
}
