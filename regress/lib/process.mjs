// Starting programs, and waiting.

import { spawn } from "node:child_process";
import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 60_000;
const POLL_MS = 25;

export const isRoot = process.getuid() === 0;

// An ordinary user's tests hold capabilities in their own namespaces, so that
// they can mount and add addresses.  What they test must not.
export function unprivileged(argv) {
	if (isRoot) return argv;
	return ["setpriv", "--ambient-caps=-all", "--inh-caps=-all", ...argv];
}

// For an ordinary user this is the root of a further namespace, to whom that
// user's files seem to be root's.
export function asRoot(argv) {
	if (isRoot) return argv;
	return unprivileged(["unshare", "--map-root-user", ...argv]);
}

// Feeds a child and gathers what it says: { code, signal, stdout, stderr }.
export function finished(child, input) {
	const said = { stdout: "", stderr: "" };

	for (const stream of Object.keys(said)) {
		child[stream].setEncoding("utf8").on("data", (text) => {
			said[stream] += text;
		});
	}
	return new Promise((resolve, reject) => {
		child.on("error", reject);
		child.on("close", (code, signal) => resolve({ code, signal, ...said }));

		// A program is free to exit without reading its input.
		child.stdin.on("error", () => {}).end(input);
	});
}

// Runs a program to its end.  The other options are those of spawn.
export function run([program, ...args], { input, ...options } = {}) {
	return finished(spawn(program, args, options), input);
}

// The trimmed output of a run that has to have succeeded.
export function succeeded({ code, signal, stdout, stderr }, what) {
	if (code !== 0)
		throw new Error(`${what} ended with ${signal ?? code}\n${stdout}${stderr}`);
	return stdout.trim();
}

// Polls until the condition gives something true, and returns that.
export async function until(condition, what = String(condition)) {
	const deadline = Date.now() + PATIENCE_MS;

	for (;;) {
		const value = await condition();
		if (value) return value;
		if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
		await setTimeout(POLL_MS);
	}
}
