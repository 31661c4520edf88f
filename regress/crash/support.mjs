// What the crash rounds and the soak share.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { isAlive, proc } from "../daemon/support.mjs";
import { setAgent } from "../lib/agents.mjs";
import { fixture } from "../lib/machine.mjs";

const PATIENCE_MS = 30_000;

export const AGENT = "handyman";

export const addHandyman = (m) =>
	setAgent(m, AGENT, {
		name: "Handyman",
		command: fixture(AGENT),
		read: [path.dirname(fixture(AGENT))],
	});

// The body of a reply that has to be a success.
export async function must(m, method, route, body) {
	const reply = await m.api(method, route, { body });

	assert.equal(reply.status, 200, `${method} ${route}: ${reply.body.error}`);
	return reply.body;
}

// Repeats the check until it does not throw, and gives its result.
export async function eventually(check) {
	const deadline = Date.now() + PATIENCE_MS;

	for (let pause = 5; ; pause = Math.min(2 * pause, 200)) {
		try {
			return await check();
		} catch (error) {
			if (Date.now() > deadline) throw error;
		}
		await setTimeout(pause);
	}
}

// The live processes of the test's namespace, but for the test's own.
export function processes() {
	return fs.readdirSync("/proc").flatMap((pid) => {
		const found =
			/^\d+$/.test(pid) && proc(pid, "stat").match(/\((.*)\) [^ZX] (\d+)/s);

		return found && ![1, process.ppid, process.pid].includes(Number(pid))
			? { pid: Number(pid), name: found[1], parent: Number(found[2]) }
			: [];
	});
}

function signal(pid, name) {
	try {
		return isAlive(pid) && process.kill(pid, name);
	} catch {
		return false; // It had just ended.
	}
}

// All at once: none sees another go.  Returns those that were still there.
export const kill = (pids) =>
	pids
		.filter((pid) => pids.length === 1 || signal(pid, "SIGSTOP"))
		.filter((pid) => signal(pid, "SIGKILL"));

// Each file and folder under one, which may change meanwhile.
export function walk(folder, skip = /^$/) {
	try {
		return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
			const whole = `${folder}/${entry.name}`;

			if (skip.test(whole)) return [];
			return entry.isDirectory() ? [whole, ...walk(whole, skip)] : whole;
		});
	} catch (error) {
		if (error.code === "ENOENT") return [];
		throw error;
	}
}

// Read from the file, so that looking wakes nothing.
export const rowsOf = ({ transcript }) =>
	fs.readFileSync(transcript, "utf8").split("\n").slice(0, -1).map(JSON.parse);

export const mountsOf = (pid) => proc(pid, "mountinfo").split("\n").length - 1;

export function bearerOf(w) {
	const [{ headers }] = JSON.parse(
		fs.readFileSync(`${w.path}/../agent/servers`),
	);

	return headers[0].value.replace("Bearer ", "");
}
