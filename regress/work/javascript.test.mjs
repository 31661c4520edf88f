// JavaScript's package managers, against the registries that the home names.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { copy, desk, link, needs, packages, SECRET } from "./desk.mjs";
import { mirror, tarball } from "./mirror.mjs";

const arch = process.arch === "arm64" ? "aarch64" : process.arch;
const bun = `${packages}/@oven/bun-${process.platform}-${arch}/bin/bun`;
const usual = await mirror("npm.mirror.test", { tls: true });
const scoped = await mirror("corp.mirror.test");

async function publish(registry, name) {
	const manifest = { name, version: "1.0.0", bin: { greet: "greet.js" } };
	const file = `/${name}/-/${name.split("/").pop()}-1.0.0.tgz`;
	const bytes = await tarball("package", {
		"package.json": JSON.stringify(manifest),
		"index.js": `module.exports = "${name}";`,
		"greet.js": '#!/usr/bin/env node\nconsole.log("greetings");',
	});
	const dist = {
		tarball: registry.url + file,
		shasum: createHash("sha1").update(bytes).digest("hex"),
		integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}`,
	};

	registry.files.set(file, bytes).set(
		`/${name}`,
		JSON.stringify({
			name,
			"dist-tags": { latest: "1.0.0" },
			time: { "1.0.0": "2020-01-01T00:00:00.000Z" },
			versions: { "1.0.0": { ...manifest, dist } },
		}),
	);
}

async function configure(m) {
	m.env.NODE_EXTRA_CA_CERTS = await m.write("corp/ca.pem", usual.authority);
	m.env.HTTP_PROXY = `http://user:${SECRET}@proxy.test:3128`;
	m.env.NO_PROXY = "mirror.test";
	m.env.NPM_TOKEN = SECRET;
	await m.write(
		".npmrc",
		`registry=${usual.url}/
cafile=${await m.write("corp/npm.pem", usual.authority)}
@corp:registry=http://user:${SECRET}@${scoped.host}/
//${usual.host}/:_authToken=${SECRET}
`,
	);
	await m.write(".yarnrc", `registry "${usual.url}/"\n`);
	await m.write(
		".yarnrc.yml",
		`npmRegistryServer: "${usual.url}"
npmAuthToken: ${SECRET}
npmScopes:
  other:
    npmAuthToken: ${SECRET}
  corp:
    npmAuthToken: ${SECRET}
    npmRegistryServer: "${scoped.url}"
unsafeHttpWhitelist:
  - corp.mirror.test
`,
	);
}

// As `npm install -g` leaves them under a prefix in the home, and bun's script.
async function installManagers(m) {
	const prefix = `${m.home}/.npm-global`;
	const programs = {
		berry: "bin/yarn.js",
		corepack: "dist/corepack.js",
		pnpm: "bin/pnpm.cjs",
		yarn: "bin/yarn.js",
	};

	for (const [name, program] of Object.entries(programs)) {
		await copy(`${packages}/${name}`, `${prefix}/lib/node_modules/${name}`);
		fs.chmodSync(`${prefix}/lib/node_modules/${name}/${program}`, 0o755);
		link(`../lib/node_modules/${name}/${program}`, `${prefix}/bin/${name}`);
	}
	if (fs.existsSync(bun)) await copy(bun, `${m.home}/.bun/bin/bun`);
	m.env.PATH = `${prefix}/bin:${m.env.PATH}`;
}

// As corepack leaves a version that it has fetched.
async function cacheYarn(m) {
	const dir = `${m.home}/.cache/node/corepack/v1/yarn/1.22.22`;
	const record = {
		locator: { name: "yarn", reference: "1.22.22" },
		bin: { yarn: "./bin/yarn.js" },
		hash: "sha512.0",
	};

	await copy(`${packages}/yarn`, dir);
	await m.write(`${dir}/.corepack`, JSON.stringify(record));
}

await publish(usual, "plain");
await publish(scoped, "@corp/private");

const { m, repo, inside, leaks } = await desk(
	async (m) => {
		await configure(m);
		await installManagers(m);
		await cacheYarn(m);
	},
	{
		"app/package.json": JSON.stringify({
			dependencies: { plain: "1.0.0", "@corp/private": "1.0.0" },
		}),
		"app/main.js": 'console.log(require("plain"), require("@corp/private"));',
		"pinned/package.json": '{"packageManager": "yarn@1.22.22"}',
	},
);

const MANAGERS = [
	{ name: "npm" },
	{ name: "pnpm" },
	{ name: "yarn" },
	{ name: "berry", node: "berry node" },
	{ name: "bun", node: "bun", options: needs(bun) },
];

for (const { name, node = "node", options } of MANAGERS) {
	test(
		`${name} installs from the mirror and a scope's own`,
		options,
		async () => {
			const said = await inside(`cp -R app ${name}; cd ${name}
			${name} install >&2; ${node} main.js`);

			assert.equal(said, "plain @corp/private");
			assert.ok(!usual.requests.some(({ route }) => route.includes("@corp")));
		},
	);
}

test("pnpm keeps its store out of the worktree", async () => {
	const store = await inside("pnpm store path");

	assert.ok(store.startsWith(`${m.toyonHome}/caches/`), store);
});

test("no token, password or proxy setting comes in", async () => {
	const requests = [...usual.requests, ...scoped.requests];

	assert.match(await inside("cat ~/.npmrc"), /@corp:registry=http:\/\/corp\./);
	assert.equal(await leaks(), "");
	assert.doesNotMatch(await inside("env"), /^\w+_proxy=/im);
	assert.ok(requests.every(({ authorization }) => authorization === undefined));
});

test("corepack uses the version that the user has fetched", async () => {
	assert.equal(await inside("cd pinned; corepack yarn --version"), "1.22.22");
});

test("a project's worktrees share caches and global installs; others do not", async () => {
	const sibling = (await m.worktree(repo)).id;
	const stranger = (await m.worktree(await m.repo())).id;
	const offline = "mkdir fresh; cd fresh; npm install --offline plain";

	await inside("npm install -g plain");
	assert.equal(await inside("greet", { worktree: sibling }), "greetings");
	assert.equal(await inside("greet", { agent: true }), "greetings");
	await inside(offline, { worktree: sibling });

	assert.equal((await m.sh(stranger, "greet")).code, 127);
	assert.match((await m.sh(stranger, offline)).stderr, /ENOTCACHED/);
	assert.ok(!fs.existsSync(`${m.home}/.npm-global/bin/greet`));
});

test("a global install cannot take the place of the user's own program", async () => {
	const before = await inside("command -v git");

	await inside('cp /bin/true "$(npm prefix -g)/bin/git"');
	assert.equal(await inside("command -v git"), before);
});

test("npm obeys the real .npmrc once a rule opens it", async () => {
	const prefix = await inside("npm prefix -g");

	fs.appendFileSync(`${m.home}/.npmrc`, "init-license=ISC-of-mine\n");
	assert.notEqual(await inside("npm config get init-license"), "ISC-of-mine");
	await m.ok("allow", "--project", repo, "read", `${m.home}/.npmrc`);
	assert.equal(await inside("npm config get init-license"), "ISC-of-mine");
	assert.equal(await inside("npm prefix -g"), prefix);
});
