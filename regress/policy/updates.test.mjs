// The update check, against registries of the test's own; and all other quiet.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { child, proc } from "../daemon/support.mjs";
import { said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { bin, machine, until } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";
import { resolver } from "../network/decoys.mjs";
import {
	assertRefused,
	checks,
	deploy,
	FILE,
	PACKAGE,
	registryFor,
	startNamed,
} from "./support.mjs";

const HOURS = 3_600_000;
const ON = { env: { TOYON_UPDATES: null }, root: true };

const m = await machine(null, ON);
after(() => m.close());
const registry = await registryFor(m, "99.0.0");
const looked = await resolver({});

const known = async (machine = m) => (await machine.api("GET", "/update")).body;
const onScreen = async (...args) =>
	(await onTerminal(m, [`${bin}/toyonctl`, ...args]).ended).screen;

const file = `${m.toyonHome}/state/updates/last.json`;

// Restarts the daemon as if its last check had been so long ago.
async function restartAfter(milliseconds) {
	await m.ok("stop");
	const record = JSON.parse(fs.readFileSync(file));
	fs.writeFileSync(
		file,
		JSON.stringify({ ...record, checked: Date.now() - milliseconds }),
	);
	registry.asked.length = 0;
	await startNamed(m);
}

// Any daemon that was started before this has had its moment to check.
async function untilAnotherHasChecked(t) {
	const other = await machine(t, ON);

	await registryFor(other, "99.0.0");
	await startNamed(other);
	await until(async () => (await known(other)).latest);
}

// The connections and datagrams of this network that found nobody.
function strays() {
	const [names, counts] = [[], []];
	const lines = fs.readFileSync("/proc/net/snmp", "utf8").split("\n");

	for (const [i, line] of lines.entries())
		(i % 2 === 0 ? names : counts).push(...line.split(" "));
	return [
		...["OutNoRoutes", "AttemptFails", "NoPorts"].map(
			(name) => counts[names.indexOf(name)],
		),
		/Ip6OutNoRoutes\s+(\d+)/.exec(
			fs.readFileSync("/proc/net/snmp6", "utf8"),
		)[1],
	];
}

test("a first start asks the registry, and tells of a newer version", async () => {
	await startNamed(m);
	const { current, latest, advice } = await until(async () => {
		const update = await known();
		return update.latest && update;
	});

	assert.deepEqual(
		[current, latest],
		[(await m.json("status")).version, "99.0.0"],
	);
	assert.match(
		advice,
		/99.0.0.*npm install -g @example\/toyon.*toyonctl restart/,
	);
	assert.deepEqual(registry.asked, [`/${PACKAGE}`]);
	assert.deepEqual(fs.readdirSync(`${m.toyonHome}/worktrees`), []);
	assert.deepEqual(fs.readdirSync(`${m.toyonHome}/agents`), []);
});

test("the notice is for a person at a terminal", async () => {
	assert.match(await onScreen("ls"), /Toyon 99.0.0 is out/);
	assert.doesNotMatch(await onScreen("ls", "--json"), /is out/);
	assert.doesNotMatch(JSON.stringify(await m.ctl(["ls"])), /is out/);
});

test("a start checks only when six hours have passed", async (t) => {
	await restartAfter(5.9 * HOURS);
	await untilAnotherHasChecked(t);
	assert.ok(Date.now() - JSON.parse(fs.readFileSync(file)).checked > HOURS);
	assert.deepEqual(registry.asked, []);
	assert.equal((await known()).latest, "99.0.0");

	registry.latest = "99.1.0";
	await restartAfter(6 * HOURS - 1500);
	await until(async () => (await known()).latest === "99.1.0");
});

test("update checks now, and believes nothing but a version", async () => {
	registry.latest = "0.0.1";
	assert.match(await m.ok("update"), /is the latest version/);

	registry.latest = "100.0.0-x;touch me";
	assert.equal((await m.ctl(["update"])).code, 1);
	assert.equal((await known()).latest, null);
});

test("with the registry down only the log hears of it, unless asked", async () => {
	const log = () => fs.readFileSync(`${m.toyonHome}/daemon.log`, "utf8");

	registry.down = true;
	await restartAfter(7 * HOURS);
	await until(() => log().includes("cannot check for updates"));
	assert.doesNotMatch(await onScreen("status"), /update|npm/);
	assert.equal((await checks(m, "updates"))[0].ok, true);

	const { code, stderr } = await m.ctl(["update"]);
	assert.equal(code, 1);
	assert.match(stderr, /check the network and npm's registry/);
	registry.down = false;
});

test("the policy ends the checks and the notice, until it relents", async () => {
	registry.latest = "99.2.0";
	deploy({ updates: false });
	await restartAfter(7 * HOURS);
	await assertRefused(m, ["update"], /turns off update checks/);
	assert.ok((await checks(m, "updates"))[0].detail.includes(FILE));

	// With no check due or under way, the engine waits with no timer.
	const engine = await child((await m.json("status")).pid, "toyond: engine");
	await until(() => /^(\S+ ){4}0xf{8,} /.test(proc(engine, "syscall")));
	assert.deepEqual(registry.asked, []);

	fs.rmSync(FILE);
	await until(() => registry.asked.length > 0);
	await until(async () => (await known()).latest === "99.2.0");
	deploy({ updates: false });
	assert.equal((await known()).latest, null);
	fs.rmSync(FILE);
});

test("with updates off, or no name, a whole run contacts nothing", async (t) => {
	const [off, nameless] = [await machine(t), await machine(t, ON)];
	const registries = [
		await registryFor(off, "99.0.0"),
		await registryFor(nameless, "99.0.0"),
	];
	const before = strays();

	await scriptedAgent(off);
	await startNamed(off);
	const refused = await nameless.ctl(["update"]);
	assert.equal(refused.code, 1);
	assert.match(refused.stderr, /no package name/);
	assert.match(
		(await checks(nameless, "updates"))[0].detail,
		/no package name/,
	);

	const { id } = await off.worktree(await off.repo(), "--agent", "scripted");
	assert.equal(
		said(await turn(off, id, script({ write: "a" }, { say: "Done." }))),
		"Done.",
	);
	for (const command of ["diff", "walls", "land", "archive"])
		await off.ok(command, id);
	assert.match((await checks(off, "updates"))[0].detail, /TOYON_UPDATES/);

	await untilAnotherHasChecked(t);
	assert.deepEqual(
		[registries.flatMap(({ asked }) => asked), looked, strays()],
		[[], [], before],
	);
});
