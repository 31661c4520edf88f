// What the tests of settings share: one machine, and projects on it.

import fs from "node:fs";
import { after } from "node:test";
import { machine, until } from "../lib/machine.mjs";

export async function shared(options) {
	const m = await machine(undefined, options);

	after(() => m.close());

	// Files are committed; untracked ones are written afterwards.  An object
	// stands for its JSON.
	m.project = async (files, untracked = {}, name = undefined) => {
		const text = (v) => (typeof v === "string" ? v : JSON.stringify(v));
		const entries = Object.entries(files).map(([k, v]) => [k, text(v)]);
		const repo = await m.repo({ name, files: Object.fromEntries(entries) });

		for (const [file, value] of Object.entries(untracked))
			await m.write(`${repo}/${file}`, text(value));
		return repo;
	};
	m.card = async (repo) =>
		(await m.json("cards")).find(({ project }) => project === repo);
	m.offer = async (repo) => (await m.json("open", repo)).card;
	m.fresh = (repo, ...args) => m.json("new", "--project", repo, ...args);

	// Approves the settings, and waits for a new worktree's setup.
	m.ready = async (repo, ...args) => {
		const w = await m.worktree(repo, ...args);

		await m.ok("wait", w.id);
		return w;
	};
	return m;
}

export const has = (w, file) => fs.existsSync(`${w.path}/${file}`);
export const read = (w, file) => fs.readFileSync(`${w.path}/${file}`, "utf8");

// The id of the project's spare, once that is whole and passes the test.
export function spareOf(m, repo, passes = () => true) {
	const folder = (id) => `${m.toyonHome}/worktrees/${id}`;

	return until(async () => {
		const { id } = (await m.api("GET", "/projects")).body.find(
			({ path }) => path === repo,
		);
		const { spare } = JSON.parse(
			fs.readFileSync(`${m.toyonHome}/state/projects/${id}.json`),
		);

		return (
			fs.existsSync(`${folder(spare)}/spare`) && passes(folder(spare)) && spare
		);
	}, "a spare");
}
