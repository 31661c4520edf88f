// What macOS has: property lists, and several files at once.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { build, machine, succeeded } from "../lib/machine.mjs";

const m = await machine(null, { root: true });
after(() => m.close());

const WRITE_PLIST = `import json, plistlib, sys
sys.stdout.buffer.write(plistlib.dumps(json.loads(sys.argv[1]), fmt=getattr(plistlib, sys.argv[2])))`;

async function plist(name, value, format = "FMT_XML") {
	const file = await m.write(`${name}/dev.toyon.plist`, "");
	const argv = ["python3", "-c", WRITE_PLIST, JSON.stringify(value), format];

	succeeded(await m.run(["sh", "-c", '"$@" >"$0"', file, ...argv]), "python3");
	return file;
}

async function read(...files) {
	const output = await m.run([`${build}/regress/policy/read`, ...files]);
	const rows = JSON.parse(succeeded(output, "read"));

	return Object.fromEntries(rows.map(({ key, ...rest }) => [key, rest]));
}

for (const format of ["FMT_XML", "FMT_BINARY"]) {
	test(`${format}: each type of value is read, and unknown keys are not`, async () => {
		const given = {
			updates: false,
			deploy: true,
			remote: "tailscale",
			agents: ["claude", "é"],
		};
		const file = await plist(
			"machine",
			{ ...given, PayloadVersion: 1, more: { a: [1] } },
			format,
		);
		const policy = await read(file);

		for (const [key, value] of Object.entries(given))
			assert.deepEqual(policy[key], { value, file });
		assert.deepEqual(policy.autoMode, { value: true, file: null });
	});

	test(`${format}: a wrong type or half a file turns all off`, async () => {
		for (const value of [{ updates: 0 }, { agents: [["claude"]] }, [], {}]) {
			const file = await plist("machine", value, format);

			if (JSON.stringify(value) === "{}") fs.truncateSync(file, 20);
			const { deploy } = await read(file);
			assert.equal(deploy.value, false);
			assert.ok(deploy.problem.startsWith(file));
		}
	});
}

test("of several files the stricter wins, and is named", async () => {
	const json = await m.write(
		"toyon/policy.json",
		JSON.stringify({
			...{ updates: false, deploy: true, remote: "tailscale" },
			agents: ["claude", "codex"],
			allowedHosts: ["*.example.test", "db.test:5432", "a.test"],
		}),
	);
	const all = await plist("machine", {
		updates: true,
		deploy: false,
		remote: "any",
		agents: ["codex", "opencode"],
	});
	const user = await plist("user", {
		remote: "off",
		allowedHosts: ["git.example.test", "*:443"],
	});
	const policy = await read(json, all, user);

	assert.deepEqual(policy.updates, { value: false, file: json });
	assert.deepEqual(policy.deploy, { value: false, file: all });
	assert.deepEqual(policy.remote, { value: "off", file: user });
	assert.deepEqual(policy.agents, {
		value: ["codex"],
		file: `${json} and ${all}`,
	});
	assert.deepEqual(policy.allowedHosts.value, [
		"git.example.test",
		"*.example.test:443",
		"a.test:443",
	]);

	fs.chmodSync(user, 0o666);
	assert.deepEqual((await read(json, all, user)).agents.value, []);
});
