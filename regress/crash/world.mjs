// A Toyon, what it has acknowledged, and the checks that all of that is there.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { proc } from "../daemon/support.mjs";
import { only, said } from "../lib/agents.mjs";
import {
	AGENT,
	addHandyman,
	eventually,
	mountsOf,
	must,
	processes,
	rowsOf,
	walk,
} from "./support.mjs";

const ROLES = ["egress", "engine", "front", "policyd", "sandboxd"];
const AT_REST = /^(toyon-(chat|worker)|bwrap|handyman)$/;
const HALF_WRITTEN = /\.(lock|new)$|\/(toyon-(draft|seen|move)|locked)$/;

const sorted = (list) => [...new Set(list)].sort();
const list = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

function assertFiles(folder, files) {
	for (const [name, text] of Object.entries(files))
		assert.equal(fs.readFileSync(`${folder}/${name}`, "utf8"), text, name);
}

export class World {
	trees = new Map(); // by id: as Toyon showed it, and what it must have
	landed = {}; // the files of the main checkout
	#serial = 0;

	static async open(m) {
		const files = { ".gitignore": "ignored*\ntoyon.local.json\n" };
		const origin = `${m.home}/origin.git`;

		await addHandyman(m);
		const repo = await m.repo({ files });

		await m.git(repo, "clone", "-q", "--bare", ".", origin);
		await m.git(repo, "remote", "add", "origin", origin);
		await m.ok("open", "--yes", "--no-browser", repo);
		return Object.assign(new World(), { m, repo, mounts: mountsOf("self") });
	}

	async configure(settings) {
		await this.m.write(
			`${this.repo}/toyon.local.json`,
			JSON.stringify(settings),
		);
		await this.m.ok("open", "--yes", "--no-browser", this.repo);
	}

	name(prefix) {
		return `${prefix}${++this.#serial}`;
	}

	ask(w, method, route, body) {
		return must(this.m, method, `/worktrees/${w.id}${route}`, body);
	}

	// Those of this project.
	async listed() {
		const all = await must(this.m, "GET", "/worktrees?all=true");

		return all.filter(({ project }) => project === this.repo);
	}

	adopt(shown) {
		const w = { ...shown, files: {}, messages: [], answers: [], jobs: [] };

		this.trees.set(w.id, w);
		return w;
	}

	async create(more) {
		const body = { project: this.repo, agent: AGENT, ...more };

		return this.adopt(await must(this.m, "POST", "/worktrees", body));
	}

	async remove(w) {
		await this.ask(w, "DELETE", "?force=true");
		this.trees.delete(w.id);
	}

	// As the user's editor would.
	edit(w, prefix = "edited") {
		const name = this.name(prefix);

		w.files[name] = `${name}\n`;
		fs.writeFileSync(`${w.path}/${name}`, w.files[name]);
	}

	// A message that has the agent commit a file.
	job(w) {
		const name = this.name("made");

		w?.jobs.push(name);
		return `: job ${name}; echo ${name} >${name}; git add ${name} && git commit -qm ${name} --allow-empty`;
	}

	async send(w, text) {
		const { seq } = await this.ask(w, "POST", "/messages", { text });

		w.messages.push({ seq, text });
	}

	async answer(w, card, option) {
		await must(this.m, "POST", `/cards/${card.id}/answer`, { option });
		w.answers.push({ card: card.id, option });
	}

	// The agent's jobs that it has said are done.
	done(w) {
		const words = said(rowsOf(w));

		return w.jobs.filter((name) => words.includes(`done : job ${name};`));
	}

	// An operation goes on without its client.  A reply shows that the engine
	// has had the time to start its next job.
	rest() {
		return eventually(async () => {
			for (let looks = 0; looks < 3; looks++) {
				await this.listed();
				assert.ok(!processes().some(({ name }) => name === "toyon-job"));
			}
		});
	}

	#checkProcesses() {
		const all = processes();
		const [parent, ...others] = all.filter((p) => p.parent === 1);
		const own = all.filter((p) => p.parent === parent.pid);
		const names = (some) => some.map(({ name }) => name).sort();

		assert.deepEqual(names([parent, ...others]), ["toyond"]);
		assert.deepEqual(
			names(own).filter((name) => name !== "toyon-chat"),
			ROLES.map((role) => `toyon-${role}`),
		);
		assert.deepEqual(
			names(all.filter((p) => p !== parent && !own.includes(p))).filter(
				(name) => !AT_REST.test(name),
			),
			[],
		);

		// Each worktree may have a chat, an agent, and sandboxes unless it is archived.
		const count = (name) => all.filter((p) => p.name === name).length;
		assert.ok(count("toyon-chat") <= this.trees.size, "a stray chat");
		assert.ok(count(AGENT) <= count("toyon-chat"), "a stray agent");
		for (const { pid } of all.filter(({ name }) => name === "toyon-worker")) {
			const [, id] = proc(pid, "mountinfo").match(/\.toyon\/worktrees\/(\w+)/);

			assert.match(this.trees.get(id)?.state ?? "removed", /idle|failed/);
		}
		assert.equal(count("bwrap"), count("toyon-worker"));
		assert.equal(mountsOf("self"), this.mounts);
	}

	#checkHome() {
		const home = this.m.toyonHome;
		const ids = sorted(this.trees.keys());
		const spares = list(`${home}/state/projects`).map(
			(name) =>
				JSON.parse(fs.readFileSync(`${home}/state/projects/${name}`)).spare,
		);
		const stems = (files) => files.map((file) => path.parse(file).name).sort();

		assert.deepEqual(
			sorted(list(`${home}/worktrees`)).filter(
				(id) => ids.includes(id) || !spares.includes(id),
			),
			ids,
		);
		assert.deepEqual(stems(list(`${home}/state/worktrees`)), ids);
		assert.deepEqual(list(`${home}/locking`), []);
		assert.deepEqual(
			stems(walk(`${home}/chats`).filter((file) => file.endsWith(".jsonl"))),
			ids,
		);
		assert.deepEqual(
			[
				...walk(`${home}/state`),
				...walk(`${this.repo}/.git`, /\/objects$/),
				...ids.flatMap((id) =>
					walk(`${home}/worktrees/${id}/git`, /\/(objects|toyon-index.*)$/),
				),
			].filter((file) => HALF_WRITTEN.test(file)),
			[],
		);
	}

	#checkChat(w) {
		const rows = rowsOf(w);
		const [starts, ends] = [only(rows, "turn_start"), only(rows, "turn_end")];

		assert.deepEqual(
			rows.map(({ seq }) => seq),
			rows.map((_, i) => i + 1),
		);
		for (const { seq, text } of w.messages)
			assert.equal(rows[seq - 1].text, text);
		for (const { card, option } of w.answers)
			assert.equal(
				only(rows, "answer").find((row) => row.card === card)?.option,
				option,
			);

		assert.equal(starts.length, ends.length, "a turn has no end");
		for (const { seq } of only(rows, "user"))
			assert.equal(starts.filter((row) => row.message === seq).length, 1);
		for (const end of ends.filter(({ reason }) => reason !== "end_turn"))
			assert.match(
				said(rows.slice(starts[ends.indexOf(end)].seq, end.seq), "note") +
					(end.error ?? ""),
				/cut off|exited|stopped|cut short|sandbox/,
			);
	}

	async #checkRepository(shown) {
		const git = (...args) => this.m.git(this.repo, ...args);
		const format = "--format=%(refname)";
		const refs = (
			await git("for-each-ref", format, "refs/heads", "refs/toyon")
		).split("\n");
		const live = shown.filter(({ state }) => state !== "archived");

		assert.deepEqual(
			sorted(refs.map((ref) => ref.replace(/^(refs\/toyon\/\w+).*/, "$1"))),
			sorted([
				"refs/heads/main",
				...shown.flatMap((w) => [
					`refs/heads/${w.branch}`,
					`refs/toyon/${w.id}`,
				]),
			]),
		);
		assert.deepEqual(
			sorted(list(`${this.repo}/.git/worktrees`)),
			sorted(live.map(({ id }) => `toyon-${id}`)),
		);
		assert.equal(await git("--no-optional-locks", "status", "--porcelain"), "");
		assertFiles(this.repo, this.landed);
		assert.equal(await git("fsck", "--no-dangling", "--no-progress"), "");
	}

	// The user's own git must have the agent's commits, and see no change to them.
	async #checkWork(w) {
		const git = (...args) => this.m.git(w.path, "--no-optional-locks", ...args);
		const done = this.done(w);

		assertFiles(w.path, w.files);
		assertFiles(w.path, Object.fromEntries(done.map((n) => [n, `${n}\n`])));
		if (done.length > 0) await git("cat-file", "-e", `HEAD:${done.at(-1)}`);
		assert.equal(await git("diff", "--cached", "--name-only"), "");
	}

	async #checkWorktrees() {
		const shown = await this.listed();

		assert.deepEqual(
			sorted(shown.map(({ id }) => id)),
			sorted(this.trees.keys()),
		);
		for (const { id, state } of shown) {
			const w = Object.assign(this.trees.get(id), { state });

			assert.match(state, /idle|failed|archived/);
			assert.equal(fs.existsSync(w.path), state !== "archived", "its files");
			this.#checkChat(w);
		}
		return shown;
	}

	// Recovery takes its time, so all of this need only come true.
	check() {
		return eventually(async () => {
			const shown = await this.#checkWorktrees();

			this.#checkProcesses();
			this.#checkHome();
			await this.#checkRepository(shown);
			for (const w of this.trees.values())
				if (w.state !== "archived") await this.#checkWork(w);
		});
	}
}
