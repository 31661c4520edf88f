// Handoffs: the card, the four destinations, modes, and approvals cut short.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import { after, before, test } from "node:test";
import { child } from "../daemon/support.mjs";
import {
	only,
	said,
	script,
	scriptedAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { bearerOf, callTool } from "./support.mjs";

let m, repo, elsewhere;

before(async () => {
	m = await machine();
	await scriptedAgent(m);
	repo = await m.repo();
	elsewhere = await m.repo({ name: "elsewhere" });
	await m.ok("open", "--yes", "--no-browser", elsewhere);
});
after(() => m.close());

const add = (mode = "auto") =>
	m.worktree(repo, "--agent", "scripted", "--mode", mode, "--title", "Here");

const piece = (title, to, more) => ({
	title,
	text: `Do ${title}`,
	to,
	...more,
});

const cardsOf = async ({ id }) =>
	(await m.json("cards", id)).filter(({ kind }) => kind === "handoff");

const titled = async (wanted) =>
	(await m.json("ls")).filter(({ title }) => title === wanted);

const received = async ({ id }) =>
	only(await m.events(id), "user").filter(({ from }) => from);

// Has the agent call the tool in a turn.  Returns the card.
async function propose(w, pieces, plan = "The plan") {
	await turn(m, w.id, script({ mcp: "handoff", input: { plan, pieces } }));
	return (await cardsOf(w)).at(-1);
}

async function assertStartedOnce(title) {
	const made = await titled(title);

	assert.equal(made.length, 1, title);
	assert.equal((await received(made[0])).length, 1, title);
	await untilSaid(m, made[0].id, `Do ${title}`);
	return made[0];
}

test("approval sends each piece to its place, and nothing starts before", async () => {
	const [w, peer] = [await add("ask"), await add()];
	const plan = `Begin\n${"a long line of the plan\n".repeat(2000)}End`;
	const pieces = [
		piece("mine", "here"),
		piece("fresh", "new"),
		piece("abroad", "new", { project: "elsewhere" }),
		piece("yours", "worktree", { worktree: peer.id }),
	];
	const card = await propose(w, pieces, plan);

	assert.deepEqual(card.options, ["approve", "decline"]);
	for (const part of [
		plan,
		...pieces.map(({ text }) => text),
		"1 goes to this worktree, in ask mode",
		"2 goes to a new worktree, in ask mode",
		`3 goes to a new worktree in another project, ${elsewhere}, in ask mode`,
		`4 goes to the worktree ${peer.id} (${peer.branch}), in auto mode`,
	])
		assert.ok(card.text.includes(part), part);

	await m.ok("restart");
	assert.equal((await m.json("ls")).length, 2);
	assert.deepEqual([...(await received(w)), ...(await received(peer))], []);
	await m.ok("answer", card.id, "approve");

	for (const [title, project] of [
		["fresh", repo],
		["abroad", elsewhere],
	]) {
		const made = await assertStartedOnce(title);

		assert.deepEqual(
			[made.project, made.mode, made.plan, made.agent],
			[project, "ask", `Do ${title}`, "scripted"],
		);
		assert.equal((await received(made))[0].from, w.id);
		assert.match(said(await m.events(w.id), "context"), RegExp(made.id));
	}
	await untilSaid(m, w.id, "Do mine");
	await untilSaid(m, peer.id, "Do yours");
	assert.match(said(await m.events(peer.id)), RegExp(`worktree ${w.id} wrote`));
	assert.ok((await m.ok("chat", peer.id)).includes(w.id));
	assert.deepEqual(await cardsOf(w), []);
});

test("declining starts nothing, and the sender is told why", async () => {
	const w = await add();
	const card = await propose(w, [piece("no", "new"), piece("nor", "here")]);

	await m.ok("answer", card.id, "decline", "not today");
	assert.equal((await m.ctl(["answer", card.id, "approve"])).code, 1);
	assert.deepEqual([...(await titled("no")), ...(await received(w))], []);
	assert.match(
		said(await turn(m, w.id, script({ notes: true }))),
		/declined your handoff.*not started.*not today/,
	);
});

test("the turn goes on while the card waits", async () => {
	const w = await add();
	const input = { plan: "p", pieces: [piece("later", "new")] };
	const state = async () => (await m.json("show", w.id)).state;

	await m.ok("send", w.id, script({ mcp: "handoff", input }, { hang: true }));
	await untilSaid(m, w.id, "The user has been asked");
	assert.equal(await state(), "working");

	await m.ok("cancel", w.id);
	assert.equal(await state(), "waiting");
	assert.equal((await cardsOf(w)).length, 1);
});

test("the first of several answers wins", async () => {
	const card = await propose(await add(), [piece("raced", "new")]);
	const answers = await Promise.all(
		[1, 2, 3].map(() => m.ctl(["answer", card.id, "approve"])),
	);

	assert.deepEqual(answers.map(({ code }) => code).sort(), [0, 1, 1]);
	assert.equal((await assertStartedOnce("raced")).mode, "auto");
});

test("a handoff from plan starts its work in ask, as its card says", async () => {
	const w = await add("plan");
	const card = await propose(w, [piece("a", "here"), piece("planned", "new")]);

	assert.match(card.text, /which leaves plan and works in ask mode/);
	assert.doesNotMatch(card.text, /auto/);
	assert.equal((await m.json("show", w.id)).mode, "plan");

	await m.ok("answer", card.id, "approve");
	await untilSaid(m, w.id, "Do a");
	assert.equal((await assertStartedOnce("planned")).mode, "ask");
	assert.equal((await m.json("show", w.id)).mode, "ask");
	assert.deepEqual(await m.json("cards", w.id), []);
});

test("a fresh worktree gets no looser mode than the card's or its sender's", async () => {
	for (const [then, now] of [
		["plan", "auto"],
		["auto", "ask"],
	]) {
		const w = await add(then);
		const card = await propose(w, [piece(`from ${then}`, "new")]);

		await m.ok("mode", w.id, now);
		await m.ok("answer", card.id, "approve");
		assert.equal((await titled(`from ${then}`))[0].mode, "ask");
	}
});

test("if a destination's mode is loosened, a new card asks again", async () => {
	const [w, peer] = [await add("plan"), await add("ask")];
	const card = await propose(w, [
		piece("held", "new"),
		piece("b", "worktree", { worktree: peer.id }),
	]);

	await m.ok("mode", peer.id, "auto");
	const { stderr } = await m.ctl(["answer", card.id, "approve"]);
	const [again, ...others] = await cardsOf(w);

	assert.match(stderr, RegExp(`auto mode, not in ask .* card ${again.id}`));
	assert.deepEqual(others, []);
	assert.match(again.text, /Piece 2 .* in auto mode/);
	assert.deepEqual([...(await titled("held")), ...(await received(peer))], []);

	await m.ok("answer", again.id, "approve");
	await untilSaid(m, peer.id, "Do b");
});

test("if a destination has gone, nothing starts", async () => {
	const [w, peer] = [await add(), await add()];
	const card = await propose(w, [
		piece("orphan", "new"),
		piece("b", "worktree", { worktree: peer.id }),
	]);

	await m.ok("rm", peer.id);
	assert.match((await m.ctl(["answer", card.id, "approve"])).stderr, /removed/);
	assert.deepEqual(await titled("orphan"), []);
	await m.ok("answer", card.id, "decline");
});

test("an approval that fails half way goes on from there", async () => {
	const w = await add();
	const card = await propose(w, [
		piece("early", "new"),
		piece("late", "new", { project: elsewhere }),
	]);
	const record = `${m.toyonHome}/state/cards/${card.id}.json`;

	await fs.rename(elsewhere, `${elsewhere}.away`);
	const { stderr } = await m.ctl(["answer", card.id, "approve"]);
	await fs.rename(`${elsewhere}.away`, elsewhere);

	assert.match(stderr, /piece 2 did not start/);
	assert.match((await cardsOf(w))[0].text, /Piece 1 has already gone/);

	// As if the daemon had been killed just after it stored the message.
	await m.ok("stop");
	const stored = JSON.parse(await fs.readFile(record));
	Object.assign(stored.detail.pieces[0], { progress: "begun", worktree: null });
	await fs.writeFile(record, JSON.stringify(stored));

	await m.ok("answer", card.id, "approve");
	await assertStartedOnce("early");
	await assertStartedOnce("late");
});

test("kills during an approval start no piece twice, and lose none", async () => {
	const w = await add();
	const titles = ["k1", "k2", "k3"];
	const card = await propose(
		w,
		titles.map((title) => piece(title, "new")),
	);

	for (const title of titles.slice(0, -1)) {
		const { pid } = await m.json("status");
		const engine = await child(pid, "toyond: engine");
		let refusal = "";
		const answer = m.ctl(["answer", card.id, "approve"]).then(({ stderr }) => {
			refusal = stderr;
		});

		await until(async () => refusal || (await titled(title)).length > 0);
		assert.ok((await titled(title)).length > 0 || !refusal, refusal);
		process.kill(engine, "SIGKILL");
		await answer;
		await m.ok("restart");
	}
	if ((await cardsOf(w)).length > 0) await m.ok("answer", card.id, "approve");

	for (const title of titles) {
		const made = await titled(title);

		assert.equal(made.length, 1);
		assert.equal((await received(made[0])).length, 1);
	}
});

test("bad arguments get an error that says what to mend, and no card", async () => {
	const w = await add();
	const bearer = await bearerOf(m, w.id);
	const call = (input) => callTool(m, bearer, "handoff", input);
	const good = piece("x", "new");
	const one = (more) => ({ plan: "p", pieces: [good, { ...good, ...more }] });

	for (const [input, expected] of [
		[undefined, /"pieces" must be an array of 1 to 16/],
		["text", /must be an object/],
		[{ plan: "p", pieces: Array(17).fill(good) }, /1 to 16/],
		[{ plan: " ", pieces: [good] }, /"plan" must/],
		[{ plan: "p", pieces: [good], mode: "auto" }, /no "mode"/],
		[{ plan: "p", pieces: [3] }, /piece 1 must be an object/],
		[one({ title: "two\nlines" }), /piece 2: "title" must be one line/],
		[one({ text: 5 }), /"text" in piece 2 must be a string/],
		[one({ text: "x".repeat(300_000) }), /a card holds 256/],
		[one({ to: "there" }), /here, new or worktree/],
		[one({ to: "here", project: repo }), /"project" goes only/],
		[one({ worktree: w.id }), /"worktree" goes only/],
		[one({ to: "worktree" }), /whole id/],
		[one({ to: "worktree", worktree: w.id.slice(0, 7) }), /whole id/],
		[one({ to: "worktree", worktree: w.id }), /is yours/],
		[one({ project: await m.repo() }), /no open project/],
		[one({ project: path.dirname(elsewhere) }), /no open project/],
	]) {
		const { failed, text } = await call(input);

		assert.ok(failed, text);
		assert.match(text, expected);
		assert.doesNotMatch(text, /elsewhere/);
	}
	assert.deepEqual(await cardsOf(w), []);

	for (let i = 0; i < 4; i++)
		assert.ok(!(await call(one({ text: "a\u001b[2K\u202eb" }))).failed);
	assert.match((await call(one())).text, /4 handoffs wait/);
	assert.match((await cardsOf(w))[0].text, /^[\n -~]+$/);
});
