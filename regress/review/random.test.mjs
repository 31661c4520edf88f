// Random edits, commits, rewinds, syncs, archives, restores and lands, checked
// against a model after each step.  For more, or for a failure again:
//
//	SEED=7 STEPS=300 regress/run regress/review/random.test.mjs

import assert from "node:assert/strict";
import { test } from "node:test";
import { commit, refused } from "../git/repo.mjs";
import { scriptedAgent } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";
import { assertSound, contents, project, worktree } from "./support.mjs";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 48);
const NAMES = ["a", "b c", "é", "-d", "deep/er/e", ":f"];

let state = SEED;
function below(limit) {
	state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
	return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

// A worktree owns one folder of the project, so nothing conflicts.  Its model
// is its files, the base's files as it last took them in, and its ignored file.
// A checkpoint is a copy of the first two.
const saved = ({ files, fork }) => ({ files: { ...files }, fork });

// The files of one side, with what the other has changed since they forked.
function merged(ours, fork, theirs) {
	const files = { ...ours };

	for (const name of Object.keys({ ...fork, ...theirs })) {
		if (theirs[name] === fork[name]) continue;
		if (theirs[name] === undefined) delete files[name];
		else files[name] = theirs[name];
	}
	return files;
}

// Changes the model, and returns a script that does the same.
function edit(w) {
	const name = `${w.id}/${pick(NAMES)}`;
	const bytes = Array.from({ length: below(40) + 20 }, () => below(256));
	const escaped = bytes.map((byte) => `\\${byte.toString(8)}`).join("");
	const mode = pick(["644", "644", "755"]);

	if (name in w.files && below(3) === 0) {
		delete w.files[name];
		return `rm '${name}'`;
	}
	w.files[name] = `${mode} ${String.fromCharCode(...bytes)}`;
	return `mkdir -p "$(dirname '${name}')"; printf '${escaped}' >'${name}'
		chmod ${mode} '${name}'`;
}

const conflicts = (w, base) =>
	Object.keys({ ...base, ...w.fork }).some(
		(name) => new Set([w.fork[name], w.files[name], base[name]]).size === 3,
	);

const STEPS_BY_NAME = {
	edit: (_, w) => w.sh(`${edit(w)}; ${pick(["true", "git add -A"])}`),
	async ignored(_, w) {
		w.ignored = { ".env": `644 ${below(1000)}\n` };
		await w.sh(`echo ${w.ignored[".env"].slice(4, -1)} >.env`);
	},
	async turn(_, w) {
		w.turns.push(saved(w));
		await w.turn(`${edit(w)}; ${edit(w)}`);
	},
	commit: ({ m }, w) => m.ok("commit", w.id),
	async rewind({ m }, w) {
		if (w.turns.length === 0) return;
		const [turn, present] = [below(w.turns.length), saved(w)];
		const undoes = w.undo !== undefined && below(3) === 0;

		await m.ok("rewind", w.id, undoes ? "undo" : String(turn + 1));
		Object.assign(w, saved(undoes ? w.undo : w.turns[turn]), { undo: present });
	},
	async sync(world, w) {
		const text = `${below(1e6)}\n`;

		if (conflicts(w, world.base)) return;
		await commit(world.m, world.repo, { user: text });
		world.base = { ...world.base, user: `644 ${text}` };
		await world.m.ok("sync", w.id);
		w.files = merged(w.files, w.fork, world.base);
		w.fork = world.base;
	},
	async land(world, w) {
		const { files } = await world.m.json("changes", w.id);

		if (files.length === 0 || conflicts(w, world.base)) return;
		await world.m.ok("land", w.id);
		world.base = merged(world.base, w.fork, w.files);
		w.fork = { ...w.files };
	},
	async archive({ m }, w) {
		await m.ok("archive", w.id);
		w.archived = true;
		if (w.changed()) await refused(m, ["rm", w.id], /has not landed/);
	},
	async gc({ m, repo }, w) {
		await m.ok("wait", w.id);
		await m.git(repo, "gc", "-q", "--prune=now");
	},
};

async function restore({ m }, w) {
	await m.ok("restore", w.id);
	w.archived = false;
}

test(`${STEPS} steps from seed ${SEED} lose no byte`, async (t) => {
	const m = await machine(t);

	await scriptedAgent(m);
	const repo = await project(m, { ".gitignore": ".env\n" });
	const world = { m, repo, base: await contents(repo) };
	const all = [await worktree(m, repo), await worktree(m, repo)];
	const names = [...Object.keys(STEPS_BY_NAME), "turn", "rewind"];

	for (const w of all)
		Object.assign(w, saved({ files: world.base, fork: world.base }), {
			turns: [],
			changed: () =>
				Object.keys(w.files).some(
					(name) =>
						![w.fork, world.base].some((f) => f[name] === w.files[name]),
				),
		});

	for (let step = 0; step < STEPS; step++) {
		const w = pick(all);
		const name = w.archived ? "restore" : pick(names);

		t.diagnostic(`${name} ${w.id}`);
		await (w.archived ? restore : STEPS_BY_NAME[name])(world, w);

		assert.deepEqual(await contents(repo), world.base);
		for (const v of all.filter(({ archived }) => !archived))
			assert.deepEqual(await contents(v.path), { ...v.files, ...v.ignored });
	}

	await assertSound(m, repo);
	for (const w of all) {
		if (w.archived) await restore(world, w);
		assert.deepEqual(await contents(w.path), { ...w.files, ...w.ignored });
		await w.sh("git fsck --strict --no-dangling");
	}
});
