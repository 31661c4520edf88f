// The rest of a chat: steering, attachments, models, lists, and cancelling.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import {
	only,
	said,
	script,
	scriptedAgent,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { chatIn } from "./support.mjs";

const m = await machine();
after(() => m.close());
await scriptedAgent(m, { flags: ["--steers"] });
const repo = await m.repo();
const chat = await chatIn(m, repo, "--agent", "scripted", "--effort", "high");

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const picture = Buffer.concat([
	Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
	randomBytes(20 * 2 ** 20),
]);

test("the model and the effort can be listed and changed", async () => {
	const ask = async () =>
		said(await chat.send({ model: true }, { effort: true }));

	assert.equal(await ask(), "plain\nhigh\n");
	assert.match(await m.ok("model", chat.id), /\* +plain.*fancy.*\* +high/s);

	await m.ok("model", chat.id, "grand");
	assert.match(said(await chat.send(), "error"), /offers plain, fancy/);
	await m.ok("model", chat.id, "fancy", "--effort", "default");
	assert.equal(await ask(), "fancy\nlow\n");
});

test("the models can be asked for before a first message", async () => {
	const { id } = await m.worktree(repo, "--agent", "scripted");

	assert.match((await m.ctl(["model", id])).stderr, /model --start/);
	await m.ok("model", "--start", id);
	await until(async () => /plain.*fancy/s.test(await m.ok("model", id)));
});

test("its to-do list, usage and slash commands are shown", async () => {
	const update = (sessionUpdate, more) => ({
		update: { sessionUpdate, ...more },
	});
	const entries = [{ content: "Dig", status: "completed", priority: "low" }];
	const availableCommands = [{ name: "tidy", description: "Tidies up" }];
	const cost = { amount: 0.25, currency: "USD" };

	await chat.send(
		update("plan", { entries }),
		update("usage_update", { used: 1, size: 100, cost }),
		update("usage_update", { used: 20, size: 100 }),
		update("available_commands_update", { availableCommands }),
	);
	assert.match(
		await m.ok("chat", chat.id),
		/\[x\] Dig\nusage +20 of 100 tokens of context, 0.25 USD$/,
	);
	await m.ok("restart");
	assert.match(await m.ok("commands", chat.id), /^\/tidy +Tidies up$/);
});

test("a message steers the turn or waits, and is given only once", async () => {
	await chat.begin({ say: "Listening." }, { steered: true }, { hang: true });
	await untilSaid(m, chat.id, "Listening.");
	await m.ok("send", chat.id, "later");
	await m.ok("send", "--steer", chat.id, "turn left");
	await untilSaid(m, chat.id, "turn left");

	await m.ok("restart");
	assert.equal(said(await chat.rest()), "Listening.turn left\nHeard: later");

	await m.ok("send", "--steer", chat.id, "no turn runs");
	assert.equal(said(await chat.rest()), "Heard: no turn runs");
});

test("a large picture and a file reach the agent, even after a restart", async () => {
	const files = [
		await m.write("shot.png", picture),
		await m.write("my nötes.txt", "attached words\n"),
	];

	await chat.begin({ say: "Hanging." }, { hang: true });
	await untilSaid(m, chat.id, "Hanging.");
	const attach = files.flatMap((file) => ["--attach", file]);
	await m.ok("send", ...attach, chat.id, script({ blocks: true }));
	await Promise.all(files.map((file) => fs.rm(file)));
	await m.ok("restart");

	const blocks = JSON.parse(only(await chat.rest(), "agent").at(-1).text);
	assert.deepEqual(only(blocks, "image"), [
		{ type: "image", mimeType: "image/png", sha256: sha256(picture) },
	]);
	const path = fileURLToPath(only(blocks, "resource_link")[1].uri);
	const read = await m.sh(chat.id, `cat "${path}"`, { agent: true });
	assert.equal(read.stdout, "attached words\n");
	assert.ok((await fs.stat((await chat.show()).transcript)).size < 2 ** 20);
});

test("attachments come by HTTP too, and go with their worktree", async () => {
	const text = "x".repeat(9 * 2 ** 20);
	const create = (attachments) =>
		m.api("POST", "/worktrees", {
			body: { project: repo, agent: "scripted", text: "Look.", attachments },
		});
	const upload = (name) =>
		m.api("POST", `/attachments?name=${name}`, { body: text });

	assert.equal((await upload("../a")).status, 400);
	assert.equal((await create(["../../token"])).status, 404);

	const { id } = (await create([(await upload("a.txt")).body.id])).body;
	const [{ name, path }] = only(await m.events(id), "user")[0].attachments;
	assert.equal(name, "a.txt");
	assert.ok((await fs.readFile(path, "utf8")) === text);

	await m.ok("rm", "--force", id);
	assert.ok(!existsSync(path));
});

// The command holds a lock for as long as it lives.
const HOLD = "flock held sh -c 'trap \"\" TERM; touch holding; sleep 600'";
const isHeld = async () => (await m.sh(chat.id, "flock -n held true")).code > 0;

async function untilHolding() {
	await until(() => existsSync(`${chat.path}/holding`), "the command");
	await fs.rm(`${chat.path}/holding`);
	assert.ok(await isHeld());
}

test("cancel ends a command that the agent leaves running", async () => {
	await chat.begin({ abandon: HOLD });
	await untilHolding();
	await m.ok("cancel", chat.id);

	assert.ok(!(await isHeld()));
	assert.equal((await chat.rest()).at(-1).reason, "cancelled");
	assert.match(said(await chat.send({ recall: true })), /^\d\d? messages/);
});

test("so does the agent's exit", async () => {
	const dies = { regardless: [{ until: "die" }, { exit: 1 }] };

	await chat.begin({ together: [{ abandon: HOLD }, dies] });
	await untilHolding();
	await fs.writeFile(`${chat.path}/die`, "");
	await until(async () => !(await isHeld()), "the command to end");
});
