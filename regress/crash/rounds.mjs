// Rounds of killing something of Toyon's in the middle of an operation.  The
// seed fixes each round's operation, victim and share of the way through; the
// scheduler has the rest.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { childrenOf, family, isAlive, proc } from "../daemon/support.mjs";
import { OPERATIONS } from "./operations.mjs";
import { eventually, kill, must, walk } from "./support.mjs";
import { World } from "./world.mjs";

const TRIES = 3;
const GUESS_MS = 100; // until an operation has been timed

const named = (name) => (pid) => proc(pid, "comm") === `${name}\n`;
const own = (name) => (parent) => childrenOf(parent).filter(named(name));
const any = (name) => (parent) => family(parent).filter(named(name));

// Each gives those that could be killed now.
const VICTIMS = {
	parent: (parent) => [parent],
	front: own("toyon-front"),
	engine: own("toyon-engine"),
	egress: own("toyon-egress"),
	policyd: own("toyon-policyd"),
	dispatcher: own("toyon-sandboxd"),
	chat: own("toyon-chat"),
	job: any("toyon-job"),
	git: any("git"),
	worker: any("toyon-worker"),
	agent: any("handyman"),
	all: family,
};

// Those in the thick of it come up more often.
const DRAW = [...Object.keys(VICTIMS), "engine", "job", "git", "git", "all"];

// The project has each in turn, for so many rounds.
const SETTINGS = [
	{},
	{ land: { method: "squash" }, check: "true", afterLand: ["true"] },
	{
		land: { route: "push", method: "rebase" },
		setup: ["true"],
		teardown: ["true"],
	},
];
const STRETCH = 20;

function generator(seed) {
	let count = 0;

	return () =>
		createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32BE() /
		2 ** 32;
}

class Rounds {
	tally = {};
	#usual = {}; // how many milliseconds each operation takes
	#restarts = 0;

	constructor(world) {
		this.world = world;
	}

	#count(key) {
		this.tally[key] = (this.tally[key] ?? 0) + 1;
	}

	// Waits out the share, and then for there to be a victim.
	async #strike(victim, milliseconds, random, going) {
		await Promise.race([setTimeout(milliseconds), going.ended]);
		for (; !going.over; await setTimeout(1)) {
			const found = VICTIMS[victim](this.parent);
			const one = found[Math.floor(random() * found.length)];
			const killed = kill(victim === "all" ? found : [one]);

			if (killed.length > 0) return killed;
		}
		return [];
	}

	// The parent waits longer each time that a child dies young.
	async #revive(victim, killed) {
		const { m } = this.world;

		await eventually(() => assert.ok(!killed.some(isAlive)));
		if (killed.includes(this.parent)) {
			this.#restarts = 0;
			await m.ok("start");
		}
		if (/front|engine|egress|policyd|dispatcher/.test(victim)) this.#restarts++;
		this.parent = await eventually(
			async () => (await must(m, "GET", "/status")).pid,
		);
	}

	#recordOf(w) {
		const file = `${this.world.m.toyonHome}/state/worktrees/${w?.id}.json`;

		return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : {};
	}

	// Whether a kill fell inside the operation.
	async #attempt(name, victim, share, random) {
		const { w, act, finish } = await OPERATIONS[name](this.world, random);
		const started = performance.now();
		const going = { over: false };

		going.ended = act()
			.then(
				() => true,
				(error) => {
					this.error = error;
					return false;
				},
			)
			.finally(() => {
				going.over = true;
				going.took = performance.now() - started;
			});
		const wait = share * (this.#usual[name] ?? GUESS_MS);
		const killed = await this.#strike(victim, wait, random, going);
		const underWay = killed.length > 0 && "doing" in this.#recordOf(w);
		const locked = walk(`${this.world.repo}/.git`, /\/objects$/).filter((f) =>
			f.endsWith(".lock"),
		);

		if (/git|job|all/.test(victim) && killed.length > 0 && locked.length > 0)
			this.#count("locked");
		await this.#revive(killed.length > 0 ? victim : "", killed);
		const done = await going.ended;

		if (killed.length === 0 && !done) throw this.error;
		if (!done) await this.world.rest();
		if (done)
			this.#usual[name] = (going.took + (this.#usual[name] ?? going.took)) / 2;
		await finish(
			done,
			victim,
			underWay && !done && /parent|engine|all/.test(victim),
		);
		await this.world.check();
		return killed.length > 0;
	}

	// A kill that comes too late is tried again, sooner and then on another.
	async play(seed) {
		const random = generator(seed);
		const pick = (list) => list[Math.floor(random() * list.length)];
		const name = pick(Object.keys(OPERATIONS));
		let victim = pick(DRAW);

		if (this.#restarts > 3 || this.parent === undefined) {
			await this.world.m.ok("restart");
			this.#restarts = 0;
			await this.#revive("", []);
		}
		for (let tries = 1; ; tries++) {
			this.playing = `${victim} during ${name}`;
			if (await this.#attempt(name, victim, random() / tries ** 0.5, random))
				break;
			this.#count("missed");
			if (tries % TRIES === 0 || /chat|agent|worker/.test(victim))
				victim = pick(DRAW);
		}
		this.#count(this.playing);
	}
}

// Plays the rounds from `first` to `last`, each with one kill inside an
// operation.  Returns a tally for `describe`.
export async function playRounds(m, { seed, first = 1, last, progress }) {
	const rounds = new Rounds(await World.open(m));

	for (let round = first; round <= last; round++) {
		if (round === first || round % STRETCH === 0)
			await rounds.world.configure(
				SETTINGS[Math.floor(round / STRETCH) % SETTINGS.length],
			);
		try {
			await rounds.play(`${seed} ${round}`);
		} catch (error) {
			console.error(`Round ${round} of seed ${seed}: ${rounds.playing}`);
			console.error(`The last request to fail: ${rounds.error?.message}`);
			throw error;
		}
		progress?.(round);
	}
	return rounds.tally;
}

export function describe(...tallies) {
	const victims = Object.keys(VICTIMS);
	const sum = (numbers) => numbers.reduce((a, b) => a + b);
	const count = (key) => sum(tallies.map((tally) => tally[key] ?? 0));
	const row = (name, cells) =>
		name.padEnd(8) +
		cells
			.map((cell, i) => `${cell}`.padStart((victims[i] ?? "total").length + 1))
			.join("");

	return [
		row("", [...victims, "total"]),
		...Object.keys(OPERATIONS).map((name) => {
			const counts = victims.map((victim) => count(`${victim} during ${name}`));

			return row(name, [...counts, sum(counts)]);
		}),
		`${count("locked")} of those found a lock of git's in the user's repository.`,
		`${count("missed")} more came too late or had no victim, and are not counted.`,
	].join("\n");
}
