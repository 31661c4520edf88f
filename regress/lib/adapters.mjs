// Installs the real adapters for the tests, which have no network.  Toyon does
// it, as it would for a user who has a fresh home and this machine's registry.

import { once } from "node:events";
import fs from "node:fs/promises";
import net from "node:net";
import os from "node:os";
import { adapterCache, REAL_AGENTS } from "./agents.mjs";
import { bin } from "./paths.mjs";
import { run, succeeded } from "./process.mjs";

// What it may take to reach the registry from here.
const CARRIED = [
	"PATH",
	"NODE_EXTRA_CA_CERTS",
	"SSL_CERT_FILE",
	"HTTPS_PROXY",
	"https_proxy",
	"NO_PROXY",
	"no_proxy",
];

async function freePort() {
	const server = net.createServer();

	await once(server.listen(0, "127.0.0.1"), "listening");
	const { port } = server.address();
	await once(server.close(), "close");
	return String(port);
}

async function registry() {
	const result = await run(["npm", "config", "get", "registry"]);
	const { origin, pathname } = new URL(succeeded(result, "npm config"));

	return origin + pathname;
}

// Beside the cache, so that an adapter moves between the two by a rename.
const toyonHome = `${adapterCache}.home`;
const home = await fs.mkdtemp(`${os.tmpdir()}/toyon-adapters.`);
const env = {
	...Object.fromEntries(CARRIED.map((name) => [name, process.env[name]])),
	HOME: home,
	TOYON_HOME: toyonHome,
	TOYON_PORT: await freePort(),
	TOYON_PREFETCH: "off",
	TOYON_UPDATES: "off",
	npm_config_registry: await registry(),
};
const ctl = (...args) => run([`${bin}/toyonctl`, ...args], { env });

await fs.mkdir(adapterCache, { recursive: true });
await fs.rm(toyonHome, { recursive: true, force: true });
await fs.mkdir(toyonHome, { mode: 0o700 });

// Toyon is shown what is cached, and knows best whether that is up to date.
await fs.rename(adapterCache, `${toyonHome}/agents`);
try {
	for (const id of REAL_AGENTS) {
		console.log(`Checking the tests' copy of the adapter for ${id}`);
		succeeded(await ctl("agents", "install", id), `installing ${id}`);
		await fs.chmod(`${toyonHome}/agents/${id}`, 0o755);
	}
} finally {
	await ctl("stop");
	await fs.rename(`${toyonHome}/agents`, adapterCache);
	await fs.rm(toyonHome, { recursive: true, force: true });
	await fs.rm(home, { recursive: true, force: true });
}
