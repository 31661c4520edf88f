// What the tests of stored state share.

import assert from "node:assert/strict";
import fs from "node:fs/promises";

// The command must fail, and say so in these ways.  Returns what it said.
export async function refused(m, args, ...patterns) {
	const { code, stderr } = await m.ctl(args);

	assert.equal(code, 1, `${args.join(" ")}: ${stderr}`);
	for (const pattern of patterns) assert.match(stderr, pattern);
	return stderr;
}

export async function sh(m, id, script) {
	const { code, stdout, stderr } = await m.sh(id, script);

	assert.equal(code, 0, `${script}: ${stderr}`);
	return stdout.trim();
}

// What doctor holds against the stored state.
export async function faults(m) {
	const { stdout } = await m.ctl(["doctor", "--json"]);

	return JSON.parse(stdout)
		.filter(({ name, ok }) => name === "state" && !ok)
		.map(({ detail }) => detail)
		.join("\n");
}

export const read = (file) => fs.readFile(file, "utf8");
