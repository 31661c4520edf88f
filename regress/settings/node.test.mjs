// A pnpm workspace, for a daemon that starts as a service does: Node's version
// manager is named in a startup file alone.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { succeeded } from "../lib/machine.mjs";
import { copy, link, packages } from "../work/desk.mjs";
import { mirror, tarball } from "../work/mirror.mjs";
import { shared } from "./support.mjs";

const m = await shared({ env: { PATH: "/usr/bin:/bin" } });
const registry = await mirror("npm.corp.test");
const prefix = `${m.home}/tools/nvm/versions/node/v20.0.0`;
const file = "/plain/-/plain-1.0.0.tgz";
const plain = { name: "plain", version: "1.0.0" };

await m.write(".bashrc", 'export NVM_DIR="$HOME/tools/nvm" # nvm\n');
await m.write(
	".npmrc",
	`registry=${registry.url}/\n//${registry.host}/:_authToken=made-up\n`,
);
await copy(process.execPath, `${prefix}/bin/node`);
await copy(`${packages}/pnpm`, `${prefix}/lib/node_modules/pnpm`);
fs.chmodSync(`${prefix}/lib/node_modules/pnpm/bin/pnpm.cjs`, 0o755);
link("../lib/node_modules/pnpm/bin/pnpm.cjs", `${prefix}/bin/pnpm`);

registry.files
	.set(
		file,
		await tarball("package", {
			"package.json": JSON.stringify(plain),
			"index.js": "",
		}),
	)
	.set(
		"/plain",
		JSON.stringify({
			name: "plain",
			"dist-tags": { latest: "1.0.0" },
			versions: {
				"1.0.0": { ...plain, dist: { tarball: registry.url + file } },
			},
		}),
	);

const member = (name, other) => ({
	[`packages/${name}/package.json`]: {
		name,
		version: "1.0.0",
		bin: { [name]: "index.js" },
		dependencies: { [other]: "workspace:*", plain: "1.0.0" },
	},
	[`packages/${name}/index.js`]:
		"#!/usr/bin/env node\nrequire('plain'); console.log(__filename);\n",
});

test("its cyclic links are copied, and its guessed setup accepts the copy", async () => {
	const repo = await m.project({
		".gitignore": "node_modules\n",
		"package.json": { private: true },
		"pnpm-workspace.yaml": "packages: ['packages/*']\n",
		...member("a", "b"),
		...member("b", "a"),
	});
	const outside = { cwd: repo, env: { PATH: `${prefix}/bin:/usr/bin:/bin` } };

	succeeded(await m.run([`${prefix}/bin/pnpm`, "install"], outside), "pnpm");
	await m.git(repo, "add", "-A");
	await m.git(repo, "commit", "-qm", "Lock");
	registry.requests.length = 0;

	const w = await m.ready(repo);
	const inside = async (script) => succeeded(await m.sh(w.id, script), script);

	assert.equal(await inside("command -v node"), `${prefix}/bin/node`);
	assert.equal(
		await inside("packages/a/node_modules/.bin/b"),
		`${w.path}/packages/b/index.js`,
	);
	assert.equal(
		await inside(`grep -rl '${repo}' . --exclude=.git; git status -s`),
		"",
	);
	assert.deepEqual(registry.requests, []);

	await inside("rm -r node_modules");
	await m.ok("setup", w.id);
	assert.equal(registry.requests.at(-1).authorization, "Bearer made-up");
	await inside("packages/a/node_modules/.bin/b");
});

test("each app of a monorepo is a server, and the one with pages the preview", async () => {
	const repo = await m.project({
		"package.json": { workspaces: ["apps/*"], scripts: { dev: "turbo dev" } },
		"apps/api/package.json": { scripts: { dev: "tsx watch ." } },
		"apps/phone/package.json": { scripts: { dev: "expo start" } },
		"apps/shop/package.json": { scripts: { dev: "vite" } },
	});
	const { text } = await m.offer(repo);

	assert.deepEqual(text.match(/apps-\w+(?=:)/g), ["apps-shop", "apps-api"]);
	assert.match(text, /Preview:\s+apps-shop/);
});
