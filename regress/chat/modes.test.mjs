// The three permission modes, and the commands that none of them allows.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { only, said, scriptedAgent, untilSaid } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { chatIn } from "./support.mjs";

const m = await machine();
after(() => m.close());
await scriptedAgent(m, { flags: ["--steers"] });
await scriptedAgent(m, { id: "quitter", flags: ["--quits"] });
const repo = await m.repo();
const chat = await chatIn(m, repo, "--agent", "scripted");
const made = (name) => existsSync(`${chat.path}/${name}`);

test("a new chat is in auto, and only the three modes exist", async () => {
	assert.equal(await m.ok("mode", chat.id), "auto");
	assert.equal((await m.ctl(["mode", chat.id, "bypass"])).code, 2);

	const route = `/worktrees/${chat.id}/mode`;
	const reply = await m.api("POST", route, { body: { mode: "bypass" } });
	assert.equal(reply.status, 400);
});

test("a push is refused ahead of running, and the agent hears why", async () => {
	const rows = await chat.send(
		{ notes: true },
		{ run: "touch talked && echo git push" },
		{ run: "touch pushed && git push" },
		{ steered: true },
	);

	assert.ok(made("talked") && !made("pushed"));
	assert.deepEqual(
		only(rows, "refusal").map(({ what, target }) => [what, target]),
		[["command", "touch pushed && git push"]],
	);
	assert.match(said(rows), /Do not push.*only the user pushes/s);
	assert.equal(rows.at(-1).reason, "end_turn");
});

test("an agent that gives up at a refusal is told why and sent on", async () => {
	const quitter = await chatIn(m, repo, "--agent", "quitter");
	const rows = await quitter.send({ run: "gh pr create" });

	assert.match(said(rows), /pull requests.*Go on with the task/s);
	assert.deepEqual(
		only(rows, "turn_end").map(({ reason }) => reason),
		["end_turn"],
	);
});

test("in ask each edit and command waits for its answer", async () => {
	await chat.mode("ask");
	await chat.send(
		{ ask: { title: "Read", kind: "read" } },
		{ write: "edited" },
		{ run: "touch denied" },
		{ steered: true },
		{ write: ".mcp.json" },
	);
	assert.equal((await chat.show()).state, "waiting");
	assert.deepEqual((await chat.card()).options, ["allow", "deny"]);
	assert.ok(!made("edited"));

	await chat.answer("allow");
	assert.ok(made("edited"));

	const rows = await chat.answer("deny", "use make instead");
	assert.ok(!made("denied"));
	assert.match(said(rows), /use make instead/);
	assert.equal(only(rows, "refusal").length, 1, "the walls need no card");
	assert.equal((await chat.show()).state, "idle");
});

test("auto and ask swap in the middle of a turn", async () => {
	const first = await chat.send(
		{ pid: true },
		{ run: "touch one" },
		{ say: "Halfway." },
		{ until: "go" },
		{ run: "touch two" },
		{ pid: true },
	);
	await chat.mode("auto");
	await untilSaid(m, chat.id, "Halfway.");
	assert.ok(made("one"));

	await chat.mode("ask");
	await fs.writeFile(`${chat.path}/go`, "");
	await chat.rest();
	assert.ok(!made("two"));
	assert.equal(said(await chat.answer("allow")), said(first));
	assert.ok(made("two"));
});

test("in plan the kernel keeps the agent from writing", async () => {
	const shared = `${m.dir}/shared`;
	const tries = [
		"touch a",
		"touch .claude/skills/a",
		"git commit -q --allow-empty -m A",
		`touch ${shared}/a`,
	];
	const codes = async (options) => {
		const each = tries.map((line) => `${line} && echo yes || echo no`);
		return (await m.sh(chat.id, each.join("\n"), options)).stdout;
	};

	await fs.mkdir(shared);
	await m.ok("allow", "--worktree", chat.id, "write", shared);
	assert.equal(await codes({ agent: true }), "yes\n".repeat(4));

	await chat.mode("plan");
	assert.equal(await codes({ agent: true }), "no\n".repeat(4));
	assert.equal(await codes(), "yes\n".repeat(4), "the user still can");
});

test("its last reply is the plan, and approval carries on by itself", async () => {
	const rows = await chat.send(
		{ say: "Looking." },
		{ run: "cat README.md; touch sneaked" },
		{ write: "early" },
		{ say: "1. Write late." },
		{ resumed: [{ notes: true }, { recall: true }, { write: "late" }] },
	);
	assert.ok(!made("sneaked") && !made("early"));
	assert.match(only(rows, "refusal")[0].reason, /plan mode/);

	const { kind, text, options } = await chat.card();
	assert.deepEqual(
		[kind, text, options],
		["plan", "1. Write late.", ["auto", "ask", "revise"]],
	);

	const work = await chat.answer("auto");
	assert.ok(made("late"));
	assert.match(said(work), /approved your plan.*\n5 messages/s);
	assert.deepEqual(only(work, "user"), []);

	const { mode, plan, state } = await chat.show();
	assert.deepEqual([mode, plan, state], ["auto", "1. Write late.", "idle"]);
});

test("a plan needs approval in auto too, and can be revised", async () => {
	const offer = (plan) => ({ kind: "switch_mode", rawInput: { plan } });

	await chat.send({ ask: offer("Plan A") }, { resumed: [{ ask: offer("B") }] });
	assert.equal((await chat.card()).text, "Plan A");

	const rows = await chat.answer("revise", "shorter");
	assert.match(said(rows, "context"), /revised.*shorter/s);
	assert.equal((await chat.card()).text, "B");

	await chat.send({ say: "Dropped." });
	assert.deepEqual(await chat.cards(), []);
});

test("a plan that its request overtakes is still on the card", async () => {
	const call = { toolCallId: "overtaken", kind: "switch_mode" };
	const rawInput = { plan: "Better late." };
	const update = { sessionUpdate: "tool_call_update", ...call, rawInput };
	const { mode } = await chat.show();

	await chat.mode("plan");
	await chat.send({ regardless: [{ ask: call }, { update }] });
	assert.equal((await chat.card()).text, "Better late.");
	await m.ok("cancel", chat.id);
	await chat.mode(mode);
	await chat.rest();
});

test("a change to plan during a turn takes the writing away", async () => {
	await chat.begin(
		{ say: "Busy." },
		{ hang: true },
		{ resumed: [{ run: "touch after" }, { say: "A plan." }] },
	);
	await untilSaid(m, chat.id, "Busy.");
	await chat.mode("plan");

	assert.equal(only(await chat.rest(), "turn_end").length, 1);
	assert.ok(!made("after"));

	await chat.answer("ask");
	assert.match((await chat.card()).text, /touch after/);
	await chat.answer("allow");
	assert.ok(made("after"));
});

test("a handoff in plan is the plan, so it has the only card", async () => {
	const pieces = [{ title: "Dig", text: "Dig here.", to: "here" }];

	await chat.mode("plan");
	await chat.send({ mcp: "handoff", input: { plan: "Dig.", pieces } });
	await until(async () => (await m.events(chat.id)).at(-1).type === "turn_end");
	assert.equal((await chat.card()).kind, "handoff");
});
