// Agents for a test's machine, and ways to read their chats.
//
//	await scriptedAgent(m);
//	const { id } = await m.worktree(repo, "--agent", "scripted");
//	const rows = await turn(m, id, script({ run: "ls" }, { say: "There." }));

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { startModel } from "../fixtures/model.mjs";
import { nodeModules, obj, root } from "./paths.mjs";
import { run, succeeded, until } from "./process.mjs";

export { script } from "../fixtures/script.mjs";

// Where adapters.mjs leaves the real adapters.
export const adapterCache = `${obj}/regress/adapters`;

export const MADE_UP_KEY = "sk-ant-made-up-for-a-test";

// Sets one entry of agents.json, and keeps the others.
export async function setAgent(m, id, entry) {
	const file = `${m.toyonHome}/agents.json`;
	const others = JSON.parse(await fs.readFile(file).catch(() => "{}"));

	await fs.mkdir(m.toyonHome, { recursive: true, mode: 0o700 });
	await fs.writeFile(file, JSON.stringify({ ...others, [id]: entry }));
}

function beforeClose(m, action) {
	const close = m.close.bind(m);

	m.close = async () => {
		try {
			await action();
		} finally {
			await close();
		}
	};
}

async function assertNoFaults(m) {
	const worktrees = `${m.toyonHome}/worktrees`;

	for (const id of await fs.readdir(worktrees).catch(() => [])) {
		const file = `${worktrees}/${id}/agent/faults`;
		const faults = await fs.readFile(file, "utf8").catch(() => "");

		assert.equal(faults, "", `Toyon broke ACP's schema: ${faults}`);
	}
}

// Registers fixtures/agent.mjs, which lists its flags and steps.  Closing the
// machine fails if Toyon sent it anything that the schema forbids.
export async function scriptedAgent(
	m,
	{ id = "scripted", flags = [], read = [], ...more } = {},
) {
	await setAgent(m, id, {
		name: "Scripted",
		command: process.execPath,
		args: [`${root}/regress/fixtures/agent.mjs`, ...flags],
		read: [`${root}/regress/fixtures`, nodeModules, ...read],
		...more,
	});
	beforeClose(m, () => assertNoFaults(m));
}

// The variables that point each real agent at a model.
const GATEWAYS = {
	claude: (url) => ({
		ANTHROPIC_API_KEY: MADE_UP_KEY,
		ANTHROPIC_BASE_URL: url,
	}),
	codex: (url) => ({
		OPENAI_API_KEY: MADE_UP_KEY,
		OPENAI_BASE_URL: `${url}/v1`,
	}),
	opencode: (url) => ({
		OPENCODE_API_KEY: MADE_UP_KEY,
		OPENCODE_BASE_URL: `${url}/v1`,
	}),
};

export const REAL_AGENTS = Object.keys(GATEWAYS);

// Gives the machine a real agent's adapter, with no key.  A mount spares
// copying 400 MB.
export async function installAgent(m, id) {
	const cached = `${adapterCache}/${id}`;
	const place = `${m.toyonHome}/agents/${id}`;

	assert.ok(existsSync(cached), "first run: make adapters");
	await fs.mkdir(place, { recursive: true, mode: 0o700 });
	succeeded(await run(["mount", "--bind", "-r", cached, place]), "mount");
	beforeClose(m, () => run(["umount", "-l", place]));
}

// The same, with a made-up key for a scripted model.  Returns that model, which
// ends with the machine.
export async function realAgent(m, id) {
	const model = await startModel();

	await installAgent(m, id);
	await setAgent(m, id, { env: GATEWAYS[id](model.url) });
	beforeClose(m, model.close);
	return model;
}

export const claudeCode = (m) => realAgent(m, "claude");

// Sends a message and waits, whether the turn fails or not.  Returns the events
// from that message on.
export async function turn(m, id, text) {
	succeeded(await m.ctl(["send", id], { input: text }), "toyonctl send");
	await m.ctl(["wait", id]);

	const events = await m.events(id);
	return events.slice(events.findLastIndex(({ type }) => type === "user"));
}

export const only = (events, type) => events.filter((e) => e.type === type);

// The text of all the events of one type; by default, what the agent said.
export function said(events, type = "agent") {
	return only(events, type)
		.map(({ text }) => text)
		.join("");
}

export function untilSaid(m, id, text) {
	return until(
		async () => said(await m.events(id)).includes(text),
		`the agent to say ${text}`,
	);
}
