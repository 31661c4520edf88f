// Rounds of killing something of Toyon's in the middle of an operation.  The
// seed fixes each round's operation, victim and share of the way through; the
// scheduler has the rest.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { setImmediate, setTimeout } from "node:timers/promises";
import { childrenOf, family, isAlive, proc } from "../daemon/support.mjs";
import { OPERATIONS } from "./operations.mjs";
import { eventually, kill, must, walk } from "./support.mjs";
import { World } from "./world.mjs";

const TRIES = 4;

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
	kills = {}; // by operation and victim
	missed = 0;
	locks = 0; // kills that left one of git's in the user's repository
	#usual = {}; // how many milliseconds each operation takes
	#restarts = 0;

	constructor(world) {
		this.world = world;
	}

	// Waits out the share, and then for there to be a victim.
	async #strike(victim, milliseconds, random, going) {
		await Promise.race([setTimeout(milliseconds), going.ended]);
		for (; !going.over; await setImmediate()) {
			const found = VICTIMS[victim](this.parent);
			const one = found[Math.floor(random() * found.length)];
			const killed = kill(victim === "all" ? found : [one]);

			if (killed.length > 0) return killed;
			if (!["job", "git"].includes(victim)) await setTimeout(2);
		}
		return [];
	}

	// The parent waits longer each time that a child dies young.
	async #revive(victim, killed) {
		const { m } = this.world;

		await eventually(() => assert.ok(!killed.some(isAlive)));
		if (!isAlive(this.parent)) {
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
		const wait = share * (this.#usual[name] ?? Infinity);
		const killed = await this.#strike(
			victim,
			Math.min(wait, 1e6),
			random,
			going,
		);
		const underWay = killed.length > 0 && "doing" in this.#recordOf(w);
		const locked = walk(`${this.world.repo}/.git`, /\/objects$/).filter((f) =>
			f.endsWith(".lock"),
		);

		if (/git|job|all/.test(victim) && killed.length > 0 && locked.length > 0)
			this.locks++;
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
			this.missed++;
			if (tries % TRIES === 0 || /chat|agent|worker/.test(victim))
				victim = pick(DRAW);
		}
		this.kills[name] ??= {};
		this.kills[name][victim] = (this.kills[name][victim] ?? 0) + 1;
	}

	get table() {
		const victims = Object.keys(VICTIMS);
		const row = (name, cells) =>
			name.padEnd(8) +
			cells
				.map((cell, i) =>
					`${cell}`.padStart((victims[i] ?? "total").length + 1),
				)
				.join("");

		return [
			row("", [...victims, "total"]),
			...Object.keys(OPERATIONS).map((name) => {
				const counts = victims.map((victim) => this.kills[name]?.[victim] ?? 0);

				return row(name, [...counts, counts.reduce((a, b) => a + b)]);
			}),
			`${this.locks} kills found a lock of git's in the user's repository.`,
			`${this.missed} more came too late or had no victim, and are not counted.`,
		].join("\n");
	}
}

// Each round has one kill inside an operation.  Returns the table of them.
export async function playRounds(m, count, seed, progress) {
	const rounds = new Rounds(await World.open(m));

	for (let round = 1; round <= count; round++) {
		if (round % STRETCH === 0)
			await rounds.world.configure(
				SETTINGS[(round / STRETCH) % SETTINGS.length],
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
	return rounds.table;
}
