// The operations that are cut short.  Each gets ready, and gives `act`, in which
// the kill falls, and `finish`, which is told whether act went through.  That
// does what is left, as a user would, and must then succeed.

import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { only, said } from "../lib/agents.mjs";
import { callTool } from "../mcp/support.mjs";
import { bearerOf, eventually, must, rowsOf } from "./support.mjs";

const BYSTANDERS = ["front", "egress", "policyd"];
const JOBS_MOST = 12;
const OPEN_MS = 30;

// A worktree lasts some rounds, so that kills follow each other in it.
async function resident(world, mode = "auto") {
	let [w] = world.trees.values();

	if (w?.jobs.length > JOBS_MOST) w = await world.remove(w);
	w ??= await world.create({ mode });
	if (w.state === "archived") await world.ask(w, "POST", "/restore");
	if (w.mode !== mode) await world.ask(w, "POST", "/mode", { mode });
	return Object.assign(w, { mode, state: "idle" });
}

const wait = (world, w) => world.ask(w, "GET", "/wait");
const cardsOf = (world, w) => world.ask(w, "GET", "/cards");

async function turn(world, w) {
	await world.send(w, world.job(w));
	await wait(world, w);
}

// Committed, uncommitted and ignored.
async function withWork(world) {
	const w = await resident(world);

	await turn(world, w);
	world.edit(w);
	world.edit(w, "ignored");
	return w;
}

// Once Toyon has dealt with what it was doing: those with that title.
const made = (world, title) =>
	eventually(async () => {
		const all = (await world.listed()).filter((w) => w.title === title);

		for (const { state, error } of all) {
			assert.match(state, /idle|failed/);
			assert.doesNotMatch(error ?? "", /being made|cut short/);
			await world.ask(all[0], "GET", "/commits");
		}
		return all;
	});

// The client may not have heard, so the chat must tell.
function assertTold(w, since, underWay, pattern) {
	if (underWay) assert.match(said(rowsOf(w).slice(since), "note"), pattern);
}

async function create(world) {
	const [title, text] = [world.name("title"), world.job()];

	return {
		async act() {
			const w = await world.create({ title, text });

			w.messages.push({ seq: only(rowsOf(w), "user")[0].seq, text });
		},
		async finish(done) {
			const [found, twin] = await made(world, title);

			assert.equal(twin, undefined);
			if (found && !done) world.adopt(found);
			await world.check();
			await world.remove(found ?? (await world.create({ title })));
		},
	};
}

async function aTurn(world) {
	const w = await resident(world);
	const before = only(rowsOf(w), "turn_end").length;

	return {
		w,
		act: () => turn(world, w),
		async finish(_, victim) {
			await world.check();
			assertUndisturbed(w, before, victim);
			await turn(world, w);
			assert.equal(world.done(w).at(-1), w.jobs.at(-1));
		},
	};
}

function assertUndisturbed(w, before, victim) {
	if (BYSTANDERS.includes(victim))
		for (const { reason } of only(rowsOf(w), "turn_end").slice(before))
			assert.equal(reason, "end_turn");
}

async function raise(world, w) {
	await world.send(w, world.job(w));
	await wait(world, w);
	return (await cardsOf(world, w))[0];
}

// A card that is still open, with or without its agent, must work.
async function allowWhatIsOpen(world, w, before, victim) {
	await wait(world, w);
	const [open] = await cardsOf(world, w);

	if (open) await world.answer(w, open, "allow");
	await world.check();
	assertUndisturbed(w, before, victim);
	if (open) assert.equal(world.done(w).at(-1), w.jobs.at(-1));
	return open;
}

async function card(world) {
	const w = await resident(world, "ask");
	const before = only(rowsOf(w), "turn_end").length;
	const asked = await raise(world, w);

	return {
		w,
		act: () => setTimeout(OPEN_MS),
		async finish(_, victim) {
			const open = await allowWhatIsOpen(world, w, before, victim);

			assert.equal(open?.id, asked.id, "the card has gone");
		},
	};
}

// From before the card is raised until the turn is over.
async function answer(world, random) {
	const w = await resident(world, "ask");
	const before = only(rowsOf(w), "turn_end").length;
	const raised = random() < 0.7 && (await raise(world, w));

	return {
		w,
		async act() {
			await world.answer(w, raised || (await raise(world, w)), "allow");
			await wait(world, w);
		},
		finish: (_, victim) => allowWhatIsOpen(world, w, before, victim),
	};
}

async function land(world, random) {
	const w = await withWork(world);
	const since = rowsOf(w).length;

	// Then there is more to it than a fast-forward.
	if (random() < 0.5)
		await world.m.git(world.repo, "commit", "-q", "--allow-empty", "-m", "Own");
	return {
		w,
		act: () => world.ask(w, "POST", "/land"),
		async finish(done, _, underWay) {
			await world.check();
			assertTold(w, since, underWay, /land/i);
			if (!done) {
				const { body } = await world.m.api("POST", `/worktrees/${w.id}/land`);

				assert.match(body.error ?? "nothing to land", /nothing to land/);
			}
			for (const [name, text] of Object.entries(w.files))
				if (!name.startsWith("ignored")) world.landed[name] = text;
			for (const name of world.done(w)) world.landed[name] = `${name}\n`;
		},
	};
}

async function archive(world) {
	const w = await withWork(world);
	const since = rowsOf(w).length;

	return {
		w,
		act: () => world.ask(w, "POST", "/archive"),
		async finish(done, _, underWay) {
			await world.check();
			if (done) assert.equal(w.state, "archived");
			if (w.state !== "archived") {
				assertTold(w, since, underWay, /archiv/i);
				await world.ask(w, "POST", "/archive");
			}
			await world.ask(w, "POST", "/restore");
		},
	};
}

async function restore(world) {
	const w = await withWork(world);
	const since = rowsOf(w).length;

	await world.ask(w, "POST", "/archive");
	return {
		w,
		act: () => world.ask(w, "POST", "/restore"),
		async finish(done, _, underWay) {
			await world.check();
			if (w.state !== "archived") return;
			assert.ok(!done);
			assertTold(w, since, underWay, /restor/i);
			await world.ask(w, "POST", "/restore");
		},
	};
}

async function handoff(world) {
	const w = await resident(world);
	const title = world.name("piece");

	await turn(world, w);
	await callTool(world.m, bearerOf(w), "handoff", {
		plan: "The plan",
		pieces: [{ title, text: world.job(), to: "new" }],
	});
	const [asked] = await cardsOf(world, w);

	return {
		w,
		act: () => world.answer(w, asked, "approve"),
		async finish() {
			// If only the front went, the first approval may still be at work.
			await eventually(async () => {
				const [open] = await cardsOf(world, w);

				if (open) await world.answer(w, open, "approve");
			});
			const [piece, twin] = await made(world, title);

			assert.equal(twin, undefined);
			world.adopt(piece);
			await world.check();
			assert.equal(only(rowsOf(piece), "user").length, 1);
			await world.remove(piece);
		},
	};
}

async function rm(world, random) {
	const w = await world.create();

	await wait(world, w);
	if (random() < 0.3) await world.ask(w, "POST", "/archive");
	return {
		w,
		act: () => world.ask(w, "DELETE", ""),
		async finish() {
			// It is either whole or gone.
			const there = await eventually(async () => {
				const [found] = (await world.listed()).filter(({ id }) => id === w.id);

				if (found) await must(world.m, "GET", `/worktrees/${w.id}/changes`);
				return found;
			});

			if (there) {
				const { status, body } = await world.m.api(
					"DELETE",
					`/worktrees/${w.id}`,
				);

				assert.ok(
					status === 200 || /no worktree|removed/.test(body.error),
					body.error,
				);
			}
			world.trees.delete(w.id);
			assert.ok(!fs.existsSync(w.path));
		},
	};
}

export const OPERATIONS = {
	create,
	turn: aTurn,
	card,
	answer,
	land,
	archive,
	restore,
	handoff,
	rm,
};
