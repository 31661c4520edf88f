// A steady mix of all that Toyon does, for so many minutes, which must leave nothing
// larger than it was once warm.  Two worktrees stay throughout, so that their
// chats and workers are measured too.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { proc } from "../daemon/support.mjs";
import { machine } from "../lib/machine.mjs";
import { connect } from "../lib/socket.mjs";
import { callTool } from "../mcp/support.mjs";
import { ip, resolver, website } from "../network/decoys.mjs";
import { begin, get, project, serverIn } from "../preview/support.mjs";
import {
	AGENT,
	addHandyman,
	bearerOf,
	eventually,
	mountsOf,
	must,
	processes,
	rowsOf,
	walk,
} from "./support.mjs";

const MINUTES = Number(process.argv[2]);
const SAMPLES = 15;
const WARMING = 3; // samples
const REST_MS = 1500;
const QUIET_MS = 1200; // longer than Toyon waits to make a spare
const SLACK_KB = 48; // the heap's high-water mark creeps by pages
const TOOLS_KEPT = 128;
const DECOY = "10.7.0.1";

await ip(`address add ${DECOY} dev lo`);
await resolver({ "allowed.test": [DECOY], "refused.test": [DECOY] });
await website(80, DECOY, "page");

const m = await machine(null, { root: true });
const repo = await project(m, {
	run: { web: "node app.mjs" },
	check: "true",
	allow: { hosts: ["allowed.test"] },
});
const ask = (w, method, route, body) =>
	must(m, method, `/worktrees/${w.id}${route}`, body);
const create = (mode) =>
	must(m, "POST", "/worktrees", { project: repo, agent: AGENT, mode });

async function turn(w, command, option) {
	await ask(w, "POST", "/messages", { text: `: job ; ${command}` });
	if (option) {
		const { id } = await eventually(async () => ({
			id: (await ask(w, "GET", "/cards"))[0].id,
		}));

		await must(m, "POST", `/cards/${id}/answer`, { option });
	}
	await ask(w, "GET", "/wait");
	assert.match(
		rowsOf(w).findLast(({ type }) => type === "agent").text,
		option === "deny" ? /^failed/ : /^done/,
	);
}

async function preview(w) {
	await ask(w, "POST", "/open");
	await serverIn(m, w.id, "web", "running");
	const headers = { "sec-fetch-dest": "iframe", "accept-encoding": "gzip" };
	assert.equal((await get(w.preview, "/page", { headers })).status, 200);

	const upgrade = begin(w.preview, "/", {
		headers: {
			...{ connection: "Upgrade", upgrade: "websocket" },
			"sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
		},
	});
	const [, socket] = await once(upgrade.end(), "upgrade");

	socket.write("echo");
	await once(socket, "data");
	socket.destroy();
}

async function terminal(w, tab) {
	const { id } = await ask(w, "POST", "/terminals");
	const screen = tab.open(`/worktrees/${w.id}/terminals/${id}/attach`);

	await screen.until(() => screen.size > 0);
	screen.write("echo $((6 * 7))x\r");
	await screen.until(() => screen.text.includes("42x"));
	await ask(w, "DELETE", `/terminals/${id}`);
}

async function useResidents([auto, asking], tab, n) {
	tab.open(`/worktrees/${auto.id}/chat`, {
		offset: fs.statSync(auto.transcript).size,
	});
	await turn(auto, "curl -sf allowed.test && ! curl -sf refused.test");
	await turn(asking, `echo ${n} >count`, n % 2 ? "deny" : "allow");
	await callTool(m, bearerOf(auto), "worktrees", {});
	await ask(asking, "GET", "/changes");
	await preview(auto);
	await terminal(auto, tab);
}

async function useVisitor(tab, n) {
	const w = await create("auto");

	tab.open(`/worktrees/${w.id}/chat`);
	await turn(w, `echo ${n} >landed; ! curl -sf refused.test`);
	if (n % 3 === 0) await preview(w);
	if (n % 3 === 1) await terminal(w, tab);
	await ask(w, "POST", "/land");
	await ask(w, "POST", "/archive");
	if (n % 2 === 0) await ask(w, "POST", "/restore");
	await ask(w, "DELETE", "");
}

// A chat keeps its latest tool calls, and grows until it has them all.
async function createResident(mode) {
	const w = await create("auto");

	await turn(
		w,
		Array(TOOLS_KEPT)
			.fill(`true ${"x".repeat(80)}`)
			.join("\n: job ; "),
	);
	if (mode !== "auto") await ask(w, "POST", "/mode", { mode });
	return w;
}

async function cycle(residents, n) {
	const tab = await connect(null, m);
	const events = tab.open("/events");

	await useResidents(residents, tab, n);
	await useVisitor(tab, n);
	if (n % 2 === 0) await events.close();
	tab.close();
}

// What history adds to: objects, and the residents' checkpoints.
const HISTORY = /\/objects$|\/refs\/toyon\/\w+\/(before|after|keep)$/;

function measure() {
	const sample = { mounts: mountsOf("self"), processes: 0 };
	const add = (key, amount) => {
		sample[key] = (sample[key] ?? 0) + amount;
	};

	for (const { pid, name } of processes()) {
		add("processes", 1);
		if (!name.startsWith("toyon")) continue;
		add(`${name} KB`, Number(proc(pid, "status").match(/RssAnon:\s+(\d+)/)[1]));
		add(`${name} descriptors`, fs.readdirSync(`/proc/${pid}/fd`).length);
		if (name === "toyon-worker") add("mounts", mountsOf(pid));
	}
	sample["files in ~/.toyon"] = walk(m.toyonHome, HISTORY).length;
	sample["files in .git"] = walk(`${repo}/.git`, HISTORY).length;
	return sample;
}

const atRest = () =>
	eventually(async () => {
		const before = measure();

		await setTimeout(QUIET_MS);
		assert.ok(
			isDeepStrictEqual(measure(), before),
			"Toyon never comes to rest",
		);
		return before;
	});

// A measure has grown if all of its last third lies above all of its first.
function judge(samples) {
	const third = Math.floor(samples.length / 3);

	return Object.keys(samples.at(-1))
		.sort()
		.filter((key) => {
			const values = samples.map((sample) => sample[key] ?? 0);
			const growth =
				Math.min(...values.slice(-third)) - Math.max(...values.slice(0, third));

			console.log(`${key.padEnd(27)} ${values.join(" ")}`);
			return growth > (key.endsWith(" KB") ? SLACK_KB : 0);
		});
}

async function soak() {
	await addHandyman(m);
	await m.ok("open", "--yes", "--no-browser", repo);

	const residents = [await createResident("auto"), await createResident("ask")];
	const started = Date.now();
	const samples = [];
	let cycles = 0;

	while (samples.length < SAMPLES) {
		const due = started + ((samples.length + 1) * MINUTES * 60_000) / SAMPLES;

		do {
			await cycle(residents, cycles++);
			await setTimeout(REST_MS);
		} while (Date.now() < due);
		samples.push(await atRest());
		console.error(`sample ${samples.length} of ${SAMPLES}: ${cycles} cycles`);
	}
	assert.deepEqual(judge(samples.slice(WARMING)), [], "these have grown");
	assert.doesNotMatch(await m.ok("logs", "-n", "1000"), /ended with status/);
	console.log(`Nothing grew in ${cycles} cycles and ${MINUTES} minutes.`);
}

try {
	await soak();
} finally {
	await m.close();
}
