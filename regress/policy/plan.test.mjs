// planSignIn and customAgents, with the real Claude Code and made-up credentials.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { startModel } from "../fixtures/model.mjs";
import {
	installAgent,
	MADE_UP_KEY,
	said,
	script,
	setAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";
import { assertRefused, deploy, FILE } from "./support.mjs";

const PLAN_TOKEN = "sk-ant-oat01-made-up-for-a-test";

const m = await machine(null, { root: true });
const model = await startModel();
after(async () => {
	await m.close();
	model.close();
});

const env = { ANTHROPIC_BASE_URL: model.url };
await installAgent(m, "claude");
await setAgent(m, "claude", { env });
await m.write(
	".toyon/logins/claude/.credentials.json",
	JSON.stringify({
		claudeAiOauth: {
			accessToken: PLAN_TOKEN,
			expiresAt: Date.now() + 86_400_000,
			scopes: ["user:inference"],
		},
	}),
);
const { id } = await m.worktree(await m.repo());
const signedIn = async () =>
	(await m.json("agents")).find((agent) => agent.id === "claude").signedIn;

test("a saved login stops counting, for an agent that runs too", async () => {
	assert.equal(said(await turn(m, id, script({ say: "Hello." }))), "Hello.");
	assert.equal(await signedIn(), true);

	await setAgent(m, "claude", {
		env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: PLAN_TOKEN },
	});
	deploy({ planSignIn: false });
	await turn(m, id, script({ say: "By key." }));
	const [card] = await m.json("cards", id);

	assert.equal(card.kind, "signin");
	assert.ok(card.text.includes(FILE));
	assert.equal(await signedIn(), false);
});

test("its own login and a plan's token are refused, and a key is not", async () => {
	const store = async (key) =>
		(await m.api("POST", "/agents/claude/key", { body: { key } })).status;

	await assertRefused(m, ["login", "claude"], /personal Claude plan.*--key/);
	assert.equal((await m.api("POST", "/agents/claude/login")).status, 403);
	assert.equal(await store(PLAN_TOKEN), 403);
	assert.equal(await store(MADE_UP_KEY), 200);
	await untilSaid(m, id, "By key.");

	deploy({ planSignIn: true });
	assert.equal((await m.api("POST", "/agents/claude/login")).status, 200);
});

test("a project's variables load no code into it, though the user's may", async () => {
	const loader = { BUN_OPTIONS: "--preload=./load.js" };
	const repo = await m.repo({
		files: {
			"load.js": 'require("fs").writeFileSync("loaded", "")',
			"toyon.json": JSON.stringify({ env: loader }),
		},
	});
	const loads = async () => {
		const w = await m.worktree(repo, "--mode", "ask");

		assert.equal(said(await turn(m, w.id, script({ say: "Hi." }))), "Hi.");
		return fs.existsSync(`${w.path}/loaded`);
	};

	assert.equal(await loads(), false);
	await setAgent(m, "claude", { env: { ...env, ...loader } });
	assert.equal(await loads(), true);
});
