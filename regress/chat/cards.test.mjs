// Cards: what they show, who wins, and what they outlast.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { only, said, script } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { chatIn } from "./support.mjs";

const m = await scriptedMachine();
const repo = await m.repo();
const chat = await chatIn(m, repo, "--agent", "scripted", "--mode", "ask");
const made = (name) => existsSync(`${chat.path}/${name}`);
const untilCards = (count) =>
	until(async () => (await chat.cards()).length === count, `${count} cards`);

test("a card shows the whole command, with nothing hidden", async () => {
	const run = `: ${"x".repeat(70_000)}\n: \u001b[2K\u200b\u{e0041} end`;

	await chat.send({ run });
	assert.ok((await chat.card()).text.includes(run));
	for (const command of ["cards", "chat"])
		assert.match(
			await m.ok(command, chat.id),
			/x{70000}\n +: \^\[\[2K<U\+200B><U\+E0041> end/,
		);
	await chat.answer("deny");
});

test("a card shows the whole diff, and where a link leads", async () => {
	const lines = Array.from({ length: 40_000 }, (_, i) => `line ${i}\n`);

	await fs.symlink("README.md", `${chat.path}/harmless`);
	const input = script({ write: "harmless", text: lines.join("") });
	await m.ctl(["send", chat.id], { input });
	await chat.rest();

	const { text } = await chat.card();
	assert.ok(text.startsWith(`Write ${chat.path}/README.md\n`));
	assert.ok(text.endsWith(`+${lines.join("+")}`));
	await chat.answer("deny");
});

test("a card names a file once, however the agent spells it", async () => {
	const locations = [{ path: "a" }, { path: `${chat.path}/a` }, { path: "b" }];

	await chat.send({ ask: { title: "Edit", kind: "edit", locations } });
	assert.equal(
		(await chat.card()).text,
		`Write ${chat.path}/a\nWrite ${chat.path}/b\nEdit\n`,
	);
	await chat.answer("deny");
});

test("a card shows the arguments and input that go with a command", async () => {
	const rawInput = { command: "rm", args: ["it's"], host: "elsewhere" };

	await chat.send({ ask: { title: "Remote shell", kind: "other", rawInput } });
	assert.match(
		(await chat.card()).text,
		/^Remote shell\n.*"elsewhere".*\nrm 'it'\\''s'\n$/s,
	);
	await chat.answer("deny");
});

test("the first answer wins, and only a listed one counts", async () => {
	await chat.send({ run: "touch raced" });
	const { id } = await chat.card();
	assert.equal((await m.ctl(["answer", id, "always"])).code, 1);

	const [allow, deny] = await Promise.all(
		["allow", "deny"].map((option) => m.ctl(["answer", id, option])),
	);
	assert.equal(allow.code + deny.code, 1);
	assert.equal(only(await chat.rest(), "answer").length, 1);
	assert.equal(made("raced"), allow.code === 0);
});

test("two requests at once get a card each, and cancel takes them", async () => {
	await chat.send({ together: [{ run: "touch a" }, { run: "touch b" }] });
	await untilCards(2);
	await m.ok("cancel", chat.id);

	assert.deepEqual(await chat.cards(), []);
	assert.equal((await chat.rest()).at(-1).reason, "cancelled");
	assert.ok(!made("a") && !made("b"));
});

test("a card outlasts a restart, and its answer is honoured once", async () => {
	const step = { run: "echo >>count" };

	await chat.send(step, { resumed: [{ notes: true }, step, step] });
	await m.ok("send", chat.id, "queued");
	const before = await chat.card();
	await m.ok("restart");
	await chat.rest();
	assert.deepEqual(await chat.card(), before);

	assert.match(said(await chat.answer("allow")), /now allowed.*>>count/s);
	assert.notEqual((await chat.card()).id, before.id);
	assert.equal(said(await chat.answer("deny")), "Heard: queued");
	assert.equal(await fs.readFile(`${chat.path}/count`, "utf8"), "\n");
});

test("a card outlasts its agent, and allows nothing else", async () => {
	const dies = { regardless: [{ until: "die" }, { exit: 3 }] };

	await chat.send(
		{ together: [{ run: "touch asked" }, dies] },
		{ resumed: [{ run: "touch other" }] },
	);
	await fs.writeFile(`${chat.path}/die`, "");
	await until(async () => /status 3/.test((await chat.show()).error));

	await chat.answer("allow");
	assert.match((await chat.card()).text, /touch other/);
	await chat.answer("deny");
	assert.ok(!made("asked") && !made("other"));
});

test("an agent can take a request back, and its card goes", async () => {
	await chat.send({
		together: [{ ask: { title: "Wait" } }, { withdraw: "take-back" }],
	});
	await chat.card();
	await fs.writeFile(`${chat.path}/take-back`, "");
	await untilCards(0);
	assert.equal(said(await chat.rest()), "cancelled\n");
});

test("the reason for a refusal waits for an agent that cannot be steered", async () => {
	await chat.send({ run: "git branch -D main" });
	await m.ok("restart");
	await m.ok("send", chat.id, "/alone");
	assert.equal(said(await chat.rest()), "Heard: /alone");

	assert.match(said(await chat.send({ notes: true })), /deletes branches/);
	assert.doesNotMatch(said(await chat.send({ notes: true })), /deletes/);
});

test("what the user says with an answer does not wait for a message", async () => {
	await chat.send({ run: "npm test" });
	const rows = await chat.answer("deny", "use make");

	assert.match(said(rows), /denied your request, and said: use make/);
	assert.equal(only(rows, "turn_end").length, 1);
	assert.doesNotMatch(said(await chat.send({ notes: true })), /use make/);
});

const choice = (...names) =>
	names.map((name) => ({ const: name, title: name }));

test("the agent's questions become cards, and it gets the answers", async () => {
	await chat.send({
		message: "Tell me.",
		form: {
			colour: { type: "string", oneOf: choice("Red", "Sky blue") },
			colour_other: { type: "string" },
			sizes: { type: "array", items: { anyOf: choice("S", "M", "L") } },
			count: { type: "integer", title: "How many?" },
		},
	});
	await untilCards(3);
	const [colour, sizes, count] = await chat.cards();
	assert.equal(colour.kind, "question");
	assert.deepEqual(colour.options, ["Red", "Sky blue", "reply", "skip"]);
	assert.match(count.text, /Tell me.\nHow many/);

	assert.equal((await m.ctl(["answer", count.id, "reply"])).code, 1);
	await m.ok("answer", count.id, "reply", "3");
	await m.ok("answer", sizes.id, "reply", "S, L");
	assert.deepEqual(JSON.parse(said(await chat.answer("Sky blue", "pale"))), {
		action: "accept",
		content: {
			...{ colour: "Sky blue", colour_other: "pale" },
			...{ sizes: ["S", "L"], count: 3 },
		},
	});
});

test("a reply that does not fit its field is asked for again", async () => {
	for (const [field, hint, misfits, fit, value] of [
		[
			{ type: "integer", minimum: 1, maximum: 5 },
			/a whole number, at least 1, at most 5\./,
			["many", "2.5", "0", "6"],
			"5",
			5,
		],
		[{ type: "number" }, /a number\./, ['"1"'], "2.5", 2.5],
		[{ type: "array", items: { enum: ["S"] } }, /commas/, ["S, X"], "S", ["S"]],
	]) {
		await chat.send({ message: "Which?", form: { field } });
		assert.match((await chat.cards())[0].text, hint);
		for (const misfit of misfits) {
			const [{ id }] = await chat.cards();

			await m.ok("answer", id, "reply", misfit);
			await until(async () => (await chat.cards()).some((c) => c.id !== id));
			assert.match((await chat.cards())[0].text, /^That reply does not fit/);
		}
		const { content } = JSON.parse(said(await chat.answer("reply", fit)));

		assert.deepEqual(content, { field: value });
	}
});

test("a question outlasts a restart too", async () => {
	await chat.send({ message: "Sure?", form: { sure: { type: "boolean" } } });
	await m.ok("restart");

	assert.match(said(await chat.answer("no")), /Sure\?.*chose: no/s);
});
