// One machine and worktree, shared by a file's tests of ordinary work.

import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { machine, obj, root, run, succeeded } from "../lib/machine.mjs";

export const SECRET = "decoy-secret-4f1c";
export const packages = `${root}/regress/work/node_modules`;
export const conda = `${obj}/conda`;

// The options that skip a test if a program is missing.
export function needs(program) {
	return { skip: !fs.existsSync(program) && `${program} is not installed` };
}

export async function copy(from, to) {
	fs.mkdirSync(path.dirname(to), { recursive: true });
	succeeded(await run(["cp", "-R", from, to]), "cp");
}

export function link(target, file) {
	fs.mkdirSync(path.dirname(file), { recursive: true });
	fs.symlinkSync(target, file);
}

// prepare(m) lays out the home and the environment before Toyon starts.
export async function desk(prepare, files) {
	const m = await machine();

	after(() => m.close());
	await prepare(m);

	const repo = await m.repo({ files });
	const { id } = await m.worktree(repo);

	// The output of a script that has to succeed inside.
	const inside = async (script, { worktree = id, agent } = {}) =>
		succeeded(await m.sh(worktree, `set -e; ${script}`, { agent }), script);

	// The lines that have SECRET, in the environment and in the home's files.
	const leaks = () =>
		inside(`env | grep ${SECRET} || true
			grep -rsI --exclude-dir=node_modules --exclude-dir=conda ${SECRET} ~ || true`);

	return { m, repo, id, inside, leaks };
}
