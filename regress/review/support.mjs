// What the tests of reviewing share.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { script, turn } from "../lib/agents.mjs";
import { succeeded } from "../lib/machine.mjs";

const TOYONS =
	/^(\.git|\.claude|\.codex|\.opencode|\.mcp\.json|opencode\.jsonc?)$/;

// A worktree of the scripted agent's, in a project that is open.
export async function worktree(m, repo, ...args) {
	const w = await m.json(
		...["new", "--project", repo, "--agent", "scripted", ...args],
	);

	w.sh = async (line) => succeeded(await m.sh(w.id, `set -e; ${line}`), line);
	w.turn = (line) => turn(m, w.id, script({ run: line }));
	w.ask = (method, route, body) =>
		m.api(method, `/worktrees/${w.id}/${route}`, { body });
	w.get = async (route) => {
		const { status, body } = await w.ask("GET", route);

		assert.equal(status, 200, JSON.stringify(body));
		return body;
	};
	return w;
}

export async function project(m, files) {
	const repo = await m.repo({ files });

	await m.ok("open", "--yes", "--no-browser", repo);
	return repo;
}

// Every file and link in a checkout, but for git's and the placeholders: its
// bytes, after a mark for what it is.
export async function contents(dir, under = "", found = {}) {
	for (const name of await fs.readdir(`${dir}/${under}`)) {
		if (under === "" && TOYONS.test(name)) continue;
		const file = `${dir}/${under}${name}`;
		const stat = await fs.lstat(file);

		if (stat.isDirectory()) await contents(dir, `${under}${name}/`, found);
		else if (stat.isSymbolicLink())
			found[under + name] = `-> ${await fs.readlink(file)}`;
		else
			found[under + name] =
				`${(stat.mode & 0o777).toString(8)} ${await fs.readFile(file, "latin1")}`;
	}
	return found;
}

export async function assertSound(m, repo) {
	const { code, stdout, stderr } = await m.run([
		...["git", "-C", repo, "fsck", "--strict", "--no-dangling"],
	]);

	assert.deepEqual([code, stdout + stderr], [0, ""]);
}
