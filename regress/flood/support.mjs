// What the tests of floods share: a rogue agent, and a gauge on Toyon's memory.

import assert from "node:assert/strict";
import fs from "node:fs";
import { setAgent } from "../lib/agents.mjs";
import { root, sanitized } from "../lib/machine.mjs";

export const MB = 1 << 20;

export const rogueAgent = (m) =>
	setAgent(m, "rogue", {
		name: "Rogue",
		command: process.execPath,
		args: [`${root}/regress/flood/rogue.mjs`],
		read: [`${root}/regress/flood`],
	});

// "" if the process has gone meanwhile.
export function procFile(pid, name) {
	try {
		return fs.readFileSync(`/proc/${pid}/${name}`, "utf8");
	} catch {
		return "";
	}
}

// A test file has a process namespace, so these are all its own.
export const processes = (pattern) =>
	fs
		.readdirSync("/proc")
		.filter((pid) => /^\d+$/.test(pid))
		.map((pid) => ({ pid, name: procFile(pid, "comm").trim() }))
		.filter(({ name }) => pattern.test(name));

export const megabytes = (pid, field) =>
	Number(procFile(pid, "status").match(`\n${field}:\\s+(\\d+)`)?.[1] ?? 0) /
	1024;

// Fails if any process of Toyon's has ever held more than it is allowed, in MB.
// AddressSanitizer holds on to what is freed.
export function assertPeaks(allowed = {}) {
	for (const { pid, name } of processes(/^toyon[-d]/)) {
		const peak = megabytes(pid, "VmHWM");

		if (!sanitized)
			assert.ok(peak < (allowed[name] ?? 20), `${name} held ${peak} MB`);
	}
}

// The last rows of a chat that may be too long to read whole.
export async function lastRows(m, id) {
	const { body } = await m.api("GET", `/worktrees/${id}/chat?tail=300`);

	return body.trim().split("\n").slice(1).map(JSON.parse);
}

// Sends a message, and gives the row that ends its turn.
export async function act(m, id, text, ...options) {
	await m.ok("send", id, text, ...options);
	await m.ctl(["wait", id]);
	return (await lastRows(m, id)).findLast(({ type }) => type === "turn_end");
}

// The user, and another worktree, are still served.
export async function assertServes(m, id) {
	assert.equal((await m.api("GET", "/worktrees")).status, 200);
	assert.equal(await m.ok("exec", id, "--", "echo", "served"), "served");
}
