// What the tests of the managed policy and of updates share.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { bin, build, libexec, succeeded } from "../lib/machine.mjs";

export const FILE = "/etc/toyon/policy.json";
export const PACKAGE = "@example/toyon";

// As an administrator should: the daemon never sees half a file.
export function deploy(policy) {
	fs.mkdirSync("/etc/toyon", { recursive: true, mode: 0o755 });
	fs.writeFileSync(
		`${FILE}.new`,
		typeof policy === "string" ? policy : JSON.stringify(policy),
		{ mode: 0o644 },
	);
	fs.renameSync(`${FILE}.new`, FILE);
}

export async function assertRefused(m, args, why) {
	const { code, stderr } = await m.ctl(args);

	assert.equal(code, 1, stderr);
	assert.match(stderr, why);
	assert.ok(stderr.includes(FILE), stderr);
}

export const checks = async (m, name) =>
	(await m.api("GET", "/doctor")).body.filter((row) => row.name === name);

// Starts the daemon of a build whose name on npm is PACKAGE.
export async function startNamed(m) {
	const prefix = `${m.dir}/named`;

	if (!fs.existsSync(prefix)) {
		fs.cpSync(`${bin}/toyond`, `${prefix}/bin/toyond`);
		fs.cpSync(libexec, `${prefix}/libexec/toyon`, { recursive: true });
		fs.copyFileSync(
			`${build}/regress/policy/toyon-roles`,
			`${prefix}/libexec/toyon/toyon-roles`,
		);
	}
	succeeded(await m.run([`${prefix}/bin/toyond`]), "toyond");
}

// Makes a registry of the test's own the machine's.  It has `latest` of PACKAGE
// unless it is `down`, and lists in `asked` the paths that it was asked for.
export async function registryFor(m, latest) {
	const registry = { latest, down: false, asked: [] };
	const server = http.createServer((request, reply) => {
		const version = registry.latest;

		registry.asked.push(decodeURIComponent(request.url));
		if (registry.down) return request.socket.destroy();
		reply.end(
			JSON.stringify({
				name: PACKAGE,
				"dist-tags": { latest: version },
				versions: { [version]: { name: PACKAGE, version } },
			}),
		);
	});

	await once(server.listen(0, "127.0.0.1").unref(), "listening");
	await m.write(
		".npmrc",
		`registry=http://127.0.0.1:${server.address().port}/`,
	);
	return registry;
}
