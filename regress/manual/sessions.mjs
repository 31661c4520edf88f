// How to run the examples that are typed into a shell, or show what is printed.

import assert from "node:assert/strict";
import fs from "node:fs";
import { startAccounts } from "../fixtures/accounts.mjs";
import { startModel } from "../fixtures/model.mjs";
import { claudeCode, installAgent, script, setAgent } from "../lib/agents.mjs";
import { build, libexec, obj, run, until } from "../lib/machine.mjs";
import { commandsIn, desk, follow } from "./desk.mjs";
import { all, examples } from "./pages.mjs";
import { source } from "./source.mjs";

const LOGIN_LINK = /https:\/\/[!-~]*authorize\?[!-~]*(?=[^!-~])/;

// The model finds its script in the instructions, so any message will do.
const MAKES_A_FILE = {
	"CLAUDE.md": script({ run: "echo new >made" }, { say: "It is made." }),
	"toyon.json": '{"check": "test -f made"}',
};

const approve = async (screen) => {
	await screen.shows(/Approve these settings\?/);
	screen.type("y\n");
};

// They would install packages and start this suite.  That their targets exist is
// for reference.test.mjs.
function onlyMake(_, text) {
	for (const { line } of commandsIn(text))
		assert.match(line, /^make [a-z-]+ +#/);
}

async function firstJob(t, text) {
	const m = await desk(t);
	const model = await startModel();
	const accounts = await startAccounts(m.dir, model);
	const repo = await m.repo({ name: "src/your-project", files: MAKES_A_FILE });

	t.after(() => [accounts.close(), model.close()]);
	await installAgent(m, "claude");
	await setAgent(m, "claude", accounts.entry);
	fs.symlinkSync(build, `${m.dir}/obj`);

	await follow(m, text, {
		env: { SHELL: "/bin/bash" },
		meanwhile: {
			async "toyonctl login"(screen) {
				const [link] = await screen.shows(LOGIN_LINK);

				screen.type(
					`made-up-code#${new URL(link).searchParams.get("state")}\n`,
				);
			},
			"toyonctl open": approve,
			async "chat -f"(screen) {
				const [{ id }] = await m.json("ls");

				await screen.shows(/It is made/);
				await m.ok("wait", id);
				screen.interrupt();
			},
		},
	});
	assert.equal(await m.git(repo, "show", "main:made"), "new");
}

async function wholeJob(t, text) {
	const m = await desk(t);
	const repo = await m.repo({
		name: "src/shop",
		files: {
			"package.json": '{"scripts": {"test": "test -f made"}}',
			...MAKES_A_FILE,
		},
	});

	await claudeCode(m);
	await follow(m, text, { meanwhile: { "toyonctl open": approve } });
	assert.equal(await m.git(repo, "show", "main:made"), "new");
	assert.deepEqual(await m.json("ls", "--all"), []);
}

// In a project's folder, with a worktree's id in $id.
const inProject = (verify, meanwhile) => async (t, text) => {
	const m = await desk(t);
	const w = await m.worktree(await m.repo());

	m.env.id = w.id;
	await verify(await follow(m, text, { cwd: w.project, meanwhile }), m, w);
};

async function allowsDatabase(_, m, { id }) {
	const { hosts } = await m.json("walls", id);

	assert.ok(hosts.some(({ host }) => host === "localhost:5432"));
}

const lookAround = {
	async "exec --as-agent"(screen) {
		await screen.shows(/--as-agent[\s\S]*[$#] /);
		screen.type('ls -d "$PWD"/../ag*; exit\n');
	},
};

async function systemUnit(t, text) {
	const m = await desk(t);

	await m.ok("service", "install");
	await follow(m, text);
	assert.equal(m.calls("systemctl").at(-1), "enable --now toyond@ann");
	assert.match(source(/\/install\.sh$/), /toyond@/);
}

async function previewUrl(t, text) {
	const m = await desk(t);
	const files = { "toyon.json": '{"run": {"web": "true"}}' };
	const { preview } = await m.worktree(await m.repo({ files }));

	assert.equal(preview.replace(/-\w{20}\./, "-SECRET."), text);
}

async function onTailnet(t) {
	const m = await desk(t);
	const state = { backend: "Running", name: "desk.tail1.ts.net.", served: {} };

	await m.write("tailscale.json", JSON.stringify(state));
	return m;
}

async function pairsByTailscale(t, text) {
	const screen = await follow(await onTailnet(t), text);

	assert.match(screen, /https:\/\/desk\.tail1\.ts\.net\/#ticket=/);
}

async function runsTailscaleSo(t, text) {
	const m = await onTailnet(t);

	await m.ok("remote", "--tailscale");
	assert.ok(
		m
			.calls("tailscale")
			.some((call) => `tailscale ${call}` === text.replace("PORT", "443")),
	);
}

async function throughCaddy(t, text) {
	const m = await desk(t);
	const [name] = /\S+\.example\.com/.exec(text);
	const ask = ["curl", "-fsk", "--connect-to", "::127.0.0.1:"];

	// This file's network is its own, and sudo's stand-in gives no rights.
	fs.writeFileSync("/proc/sys/net/ipv4/ip_unprivileged_port_start", "80");
	await follow(m, text, {
		meanwhile: {
			async "caddy run"(screen) {
				await until(
					async () => (await run([...ask, `https://${name}/`])).code === 0,
				);
				screen.interrupt();
			},
		},
	});
}

async function onFly(t, text) {
	const env = { FLY_REGION: "ams", GH_TOKEN: "made-up" };
	const m = await desk(t, { env });
	const apps = text.includes("fly up")
		? []
		: [{ Name: "my-toyon", Deployed: true }];

	await m.write("fly.json", JSON.stringify({ apps, calls: [] }));
	await follow(m, text);
}

// With no engine here, what docker is told is held against the image's files.
async function inDocker(t, text) {
	const m = await desk(t);

	await follow(m, text);
	const [built, started, entered] = m.calls("docker");
	const image = built
		.split(" ")
		.at(-1)
		.replace(/^\/usr/, obj);
	const [dockerfile, entry] = ["Dockerfile", "entry.sh"].map((name) =>
		fs.readFileSync(`${image}/${name}`, "utf8"),
	);

	assert.ok(entry.includes(`$${/-e (\w+)=/.exec(started)[1]}"`));
	assert.ok(dockerfile.includes(`VOLUME ${/-v \w+:(\S+)/.exec(started)[1]}\n`));
	assert.ok(dockerfile.includes(`EXPOSE ${/-p \S+:(\d+)/.exec(started)[1]}\n`));
	assert.ok(dockerfile.includes(`/bin/${entered.split(" ")[2]}"]`));
}

async function underPolicy(t, text) {
	const m = await desk(t, { root: true });
	const policy = examples("toyon-policy.5").find((e) => e.startsWith("{"));
	const install = examples("toyon-policy.5").find((e) => e.startsWith("#"));

	t.after(() => fs.rmSync("/etc/toyon/policy.json", { force: true }));
	await m.write(`${m.dir}/policy.json`, policy);

	// Only the example that has doctor need wait for it.
	await follow(m, text === install ? text : install.replace(/^\$.*/m, ""));
	await m.ok("start");
	const set = (await m.api("GET", "/policy")).body.filter(({ file }) => file);
	assert.deepEqual(
		Object.fromEntries(set.map(({ key, value }) => [key, value])),
		JSON.parse(policy),
	);
}

function namesRealProcesses(_, text) {
	const titles = source(/^toyond\/.*\.c$/);

	for (const name of all(text, /\btoyon-\w+/g))
		assert.ok(fs.existsSync(`${libexec}/${name}`), name);
	for (const role of all(text, /toyond: (\w+)/g))
		assert.match(titles, new RegExp(`"(toyond: )?${role}"`));
}

export const SESSIONS = [
	["README.md", /^make /, onlyMake],
	["README.md", /toyonctl new/, firstJob],
	["toyonctl.1", /toyonctl new/, wholeJob],
	["toyonctl.1", /allow host/, inProject(allowsDatabase)],
	[
		"toyonctl.1",
		/--as-agent/,
		inProject((screen) => assert.match(screen, /\.\.\/agent/), lookAround),
	],
	["toyonctl.1", /systemctl/, systemUnit],
	["toyon.7", /^http:/, previewUrl],
	[
		"toyon-api.7",
		/curl/,
		inProject((screen, _, { id }) => assert.ok(screen.includes(`"${id}"`))),
	],
	["toyon-remote.7", /remote --tailscale/, pairsByTailscale],
	[
		"toyon-remote.7",
		/tailscale set/,
		async (t, text) => follow(await onTailnet(t), text),
	],
	["toyon-remote.7", /^tailscale serve/, runsTailscaleSo],
	["toyon-remote.7", /caddy run/, throughCaddy],
	["toyon-remote.7", /deploy fly|flyctl/, onFly],
	["toyon-remote.7", /docker/, inDocker],
	["toyon-policy.5", /^\{|policy\.json/, underPolicy],
	["toyon-internals.7", /^toyond /, namesRealProcesses],
];
