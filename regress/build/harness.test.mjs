// What every other black-box test relies on.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { isRoot, machine, run, succeeded } from "../lib/machine.mjs";

const sh = async (runner, script) =>
	succeeded(await runner(["sh", "-c", script]), script);

test("a test has only loopback, and may add addresses and mount", async () => {
	assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"]);
	await sh(run, "ip address add 192.0.2.1/32 dev lo");
	await sh(run, "mkdir /run/a && mount -t tmpfs a /run/a && umount /run/a");
});

test("a test may name hosts of its own", async () => {
	fs.appendFileSync("/etc/hosts", "192.0.2.1 own.test\n");
	assert.match(await sh(run, "getent hosts own.test"), /^192\.0\.2\.1 /);
});

test("an ordinary user's Toyon has no capabilities", async (t) => {
	const m = await machine(t);
	const status = await sh((argv) => m.run(argv), "cat /proc/self/status");

	assert.equal(/^CapEff:\s+0+$/m.test(status), !isRoot);
});

test("to a machine run as root, a test's policy file is root's", async (t) => {
	const m = await machine(t, { root: true });
	const script = "id -u; stat -c %u /etc/toyon/policy.json";

	await m.write("/etc/toyon/policy.json", "{}");
	assert.equal(await sh((argv) => m.run(argv), script), "0\n0");
});
