// What the git tests share.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { succeeded, until } from "../lib/machine.mjs";

export const read = (file) => fs.readFile(file, "utf8");

// A worktree of a repository, with the ways to work on each side of it.
export async function worktree(m, repo, ...args) {
	const w = await m.worktree(repo, ...args);

	w.try = (script) => m.sh(w.id, `set -e; ${script}`);
	w.sh = async (script) => succeeded(await w.try(script), script);
	w.git = (...args) => m.git(w.path, ...args);
	w.tip = () => m.git(repo, "rev-parse", w.branch);

	// A ref moves before the job that moves it is done.
	const jobDone = () => m.run(["flock", `${w.path}/../lock`, "true"]);

	// Waits until the user's repository has the branch where the sandbox does.
	w.settled = async () => {
		const head = await w.sh("git rev-parse HEAD");
		const ask = ["git", "-C", repo, "rev-parse", w.branch];

		await until(
			async () => (await m.run(ask)).stdout.trim() === head,
			"the commit to come out",
		);
		await jobDone();
		return head;
	};

	w.commit = async (file, text = file) => {
		await w.sh(`echo ${text} >${file}; git add -A; git commit -qm ${file}`);
		return w.settled();
	};

	w.sees = async (ref, id) => {
		await until(
			async () => (await w.try(`git rev-parse ${ref}`)).stdout.trim() === id,
			`${ref} to go in`,
		);
		await jobDone();
	};

	w.summary = async () =>
		(await m.api("GET", `/worktrees/${w.id}/diff?summary=true`)).body;

	w.notes = async (pattern) =>
		(await m.events(w.id)).filter((event) => pattern.test(event.text ?? ""));
	return w;
}

// The user commits these files outside; null removes one.  Returns the commit.
export async function commit(m, dir, files) {
	for (const [file, text] of Object.entries(files)) {
		if (text === null) await fs.rm(`${dir}/${file}`);
		else await m.write(`${dir}/${file}`, text);
	}
	await m.git(dir, "add", "-A", "--", ...Object.keys(files));
	await m.git(dir, "commit", "-qm", `Change ${Object.keys(files)}`);
	return m.git(dir, "rev-parse", "HEAD");
}

export async function refused(m, args, reason) {
	const { code, stdout, stderr } = await m.ctl(args);

	assert.equal(code, 1, `${args.join(" ")}: ${stdout}${stderr}`);
	assert.match(stderr, reason);
}

// A script that, run outside a sandbox, leaves a mark in the home.
export function tripwire(m, name) {
	const mark = `${m.home}/${name}.ran`;

	return {
		script: `#!/bin/sh\ntouch '${mark}' 2>/dev/null\nexit 0\n`,
		ran: () => existsSync(mark),
		reset: () => fs.rm(mark, { force: true }),
	};
}

// The user gives the project these settings, in a file that git should ignore.
export async function configure(m, repo, settings) {
	await m.write(`${repo}/toyon.local.json`, JSON.stringify(settings));
	await m.ok("open", "--yes", "--no-browser", repo);
}

// Waits until what a job has set aside in the worktree's folder is deleted.
export const swept = (w) =>
	until(async () => {
		const names = await fs.readdir(w.path.replace(/\/files$/, ""));

		return !names.some((name) => name.includes(".gone-"));
	}, "the sweep");
