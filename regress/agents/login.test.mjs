// Signing the real agents in, with stand-ins for their services.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import http from "node:http";
import { after, test } from "node:test";
import { startAccounts } from "../fixtures/accounts.mjs";
import { startModel } from "../fixtures/model.mjs";
import {
	installAgent,
	REAL_AGENTS,
	said,
	script,
	setAgent,
	turn,
	untilSaid,
} from "../lib/agents.mjs";
import { machine, succeeded, until } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";

const m = await machine();
const model = await startModel();
const accounts = await startAccounts(m.dir, model);
after(async () => {
	await m.close();
	accounts.close();
	model.close();
});

// The stand-in cannot read what Codex compresses.
const CODEX_CONFIG = '{"features": {"enable_request_compression": false}}';
for (const agent of REAL_AGENTS) {
	const env = { ...accounts.entry.env, CODEX_CONFIG };

	await installAgent(m, agent);
	await setAgent(m, agent, { ...accounts.entry, env });
}
const repo = await m.repo();

// The browser's part: it goes straight back, with a code.
function comeBack(url) {
	const back = new URL(url.searchParams.get("redirect_uri"));

	back.hostname = "127.0.0.1";
	back.searchParams.set("code", "made-up-code");
	back.searchParams.set("state", url.searchParams.get("state"));
	const visit = (to) =>
		http
			.get(to, { agent: false }, (reply) => {
				const { location } = reply.resume().headers;

				if (location) visit(new URL(new URL(location).pathname, back));
			})
			.on("error", () => {});
	visit(back);
}

const LOGINS = {
	claude: {
		args: [],
		finish: (url, child) =>
			child.stdin.write(`made-up-code#${url.searchParams.get("state")}\n`),
	},
	codex: { args: [], finish: comeBack },
	opencode: {
		args: ["--provider", "openai", "--method", "ChatGPT Pro/Plus (browser)"],
		finish: comeBack,
	},
};

const LINK = /https:\/\/[!-~]*authorize\?[!-~]*(?=[^!-~])/;

async function signIn(agent) {
	const { args, finish } = LOGINS[agent];
	const child = m.spawn(["login", agent, "--", ...args]);
	const ended = new Promise((resolve) => child.on("close", resolve));
	let output = "";

	accounts.hosts.clear();
	for (const stream of [child.stdout, child.stderr])
		stream.on("data", (data) => {
			output += data;
		});
	const [url] = await until(() => {
		assert.equal(child.exitCode, null, output);
		return LINK.exec(output);
	});
	finish(new URL(url), child);
	assert.equal(await ended, 0, output);
}

async function assertOnlyAllowedHosts(id) {
	const allowed = (await m.json("walls", id)).hosts.map(({ host }) => host);

	for (const host of accounts.hosts) assert.ok(allowed.includes(host), host);
}

const hello = () => script({ say: "Hello." });
const worktreesOf = {};

async function worktree(agent) {
	const { id } = await m.worktree(repo, "--agent", agent);

	worktreesOf[agent] = [...(worktreesOf[agent] ?? []), id];
	return id;
}

async function assertAsksForLogin(id, agent) {
	await turn(m, id, hello());
	const cards = await m.json("cards", id);

	assert.deepEqual(
		cards.map(({ kind }) => kind),
		["signin"],
		await m.ok("chat", id),
	);
	assert.ok(cards[0].text.includes(`toyonctl login ${agent}`));
}

async function assertTriedAgain(id) {
	await untilSaid(m, id, "Hello.");
	await m.ok("wait", id);
	assert.deepEqual(await m.json("cards", id), []);
}

// Makes the saved access token one that has run out.
async function expire(agent) {
	const name = agent === "claude" ? ".credentials.json" : "auth.json";
	const file = `${m.toyonHome}/logins/${agent}/${name}`;
	const saved = await fs.readFile(file, "utf8");

	await fs.writeFile(
		file,
		saved
			.replace(/("expires(At)?": ?)\d+/, "$11")
			.replace(/("access_token": ?")[^"]+/, `$1${accounts.expire()}`),
	);
}

for (const agent of REAL_AGENTS)
	test(`${agent}: after its own login, the message is tried again`, async () => {
		const id = await worktree(agent);

		await assertAsksForLogin(id, agent);
		await signIn(agent);
		await assertTriedAgain(id);
		await assertOnlyAllowedHosts(id);
		assert.ok(!existsSync(`${m.toyonHome}/worktrees/login-${agent}`));
	});

// Returns when the login shows its link.
async function beginInTab(socket, agent) {
	const stream = socket.open(`/agents/${agent}/terminal`, { columns: 1000 });
	const [url] = await stream.until(({ text }) => LINK.exec(text));

	return { stream, url: new URL(url) };
}

const isSignedIn = async (agent) =>
	(await m.json("agents")).find(({ id }) => id === agent).signedIn;

for (const agent of ["claude", "codex"])
	test(`${agent}: a tab runs its login, in place of an earlier one`, async (t) => {
		const socket = await connect(t, m);

		await m.ok("logout", agent);
		assert.equal(await isSignedIn(agent), false);
		const earlier = await beginInTab(socket, agent);
		const { stream, url } = await beginInTab(socket, agent);

		assert.match(await earlier.stream.ended(), /begun again/);
		LOGINS[agent].finish(url, { stdin: stream });
		assert.equal(await stream.ended(), null, stream.text);
		assert.equal(await isSignedIn(agent), true);
	});

test("a login whose tab has gone leaves no site and no port", async (t) => {
	const socket = await connect(t, m);
	const site = `${m.toyonHome}/worktrees/login-codex`;
	const listens = async () =>
		(await m.run(["ss", "-Hltn", "sport = 1455"])).stdout !== "";

	await beginInTab(socket, "codex");
	assert.ok(existsSync(site));
	await until(listens);
	socket.close();
	await until(async () => !existsSync(site) && !(await listens()));
});

// OpenCode takes no lock, as toyon-trust(7) says.
for (const agent of ["claude", "codex"])
	test(`${agent}: five at once refresh one login, once`, async () => {
		while (worktreesOf[agent].length < 5) await worktree(agent);
		await signIn(agent);
		await expire(agent);
		Object.assign(accounts, { refreshes: 0, reuses: 0, delay: 500 });

		const turns = worktreesOf[agent].map((id) => turn(m, id, hello()));
		for (const rows of await Promise.all(turns))
			assert.match(said(rows), /Hello\.$/);
		assert.deepEqual([accounts.refreshes, accounts.reuses], [1, 0]);
		// Neither analytics, nor the apps that are connected to the account.
		assert.doesNotMatch([...accounts.paths].join(), /analytics|mcp/);
		for (const id of worktreesOf[agent]) await m.ok("sleep", id);
	});

test("a login is seen by that agent's sandboxes alone", async () => {
	const reads = async (id, agent) =>
		(await m.sh(id, `cat ${m.toyonHome}/logins/codex/auth.json`, { agent }))
			.code === 0;

	assert.ok(await reads(worktreesOf.codex[0], true));
	assert.ok(!(await reads(worktreesOf.codex[0], false)));
	assert.ok(!(await reads(worktreesOf.claude[0], true)));
});

test("after logout, a stored gateway signs it in again", async () => {
	const input = `${model.url}/v1\nmade-up-token\n`;

	await m.ok("logout", "codex");
	await setAgent(m, "codex", {});
	const id = await worktree("codex");
	await assertAsksForLogin(id, "codex");

	await m.ok("restart");
	model.requests.length = 0;
	succeeded(await m.ctl(["login", "codex", "--gateway"], { input }), "login");
	await assertTriedAgain(id);
	assert.equal(model.requests[0].headers.authorization, "Bearer made-up-token");

	const log = await fs.readFile(`${m.toyonHome}/daemon.log`, "utf8");
	assert.ok(!log.includes("made-up-token"));
});

test("a key is taken from standard input only, and outlasts a restart", async () => {
	const [id] = worktreesOf.claude;
	const login = (input, ...more) =>
		m.ctl(["login", "claude", "--key", ...more], { input });

	await setAgent(m, "claude", { env: { ANTHROPIC_BASE_URL: model.url } });
	assert.equal((await login("", "made-up-key")).code, 2);
	assert.match((await login("\n")).stderr, /standard input/);
	assert.match((await login("two words\n")).stderr, /one word/);
	succeeded(await login(" made-up-key\r\n"), "login");

	await m.ok("restart");
	model.requests.length = 0;
	assert.equal(said(await turn(m, id, hello())), "Hello.");
	assert.equal(model.requests[0].headers["x-api-key"], "made-up-key");
});
