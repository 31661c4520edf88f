// Clean Debian roots, in layers.  One is a list of folders, the topmost first.
// If ROOTS names a folder, those that the checkout has no part in stay there.

import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { root } from "../lib/paths.mjs";
import { finished, run, succeeded } from "../lib/process.mjs";

const KEPT = process.env.ROOTS || fs.mkdtempSync("/var/tmp/toyon-roots.");
const PASSING = `${KEPT}/passing`;
const PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const BUNDLE = "/etc/ssl/certs/ca-certificates.crt";
const TRUSTED = "/etc/machine-ca.pem";

const ok = async (...argv) => succeeded(await run(argv), argv.join(" "));
let count = 0;

const clean = (folder) => spawnSync("rm", ["-rf", folder]);

clean(PASSING);
process.on("exit", () => clean(process.env.ROOTS ? PASSING : KEPT));
process.on("SIGINT", () => process.exit(130));

// Debian's archive, as this machine's apt reaches it.
async function mirror() {
	const list = await ok(
		...["apt-get", "indextargets", "--format", "$(REPO_URI)"],
		"Label: Debian",
	);

	return list === "" ? [] : [list.split("\n")[0]];
}

// Has make fill a folder, unless an earlier run did.
async function kept(name, make) {
	const top = `${KEPT}/${name}`;

	if (!fs.existsSync(`${top}/done`)) {
		await ok("rm", "-rf", top);
		fs.mkdirSync(`${top}/files`, { recursive: true });
		await make(top);
		fs.writeFileSync(`${top}/done`, "");
	}
	return `${top}/files`;
}

export async function debootstrap(suite, ...options) {
	const files = await kept(suite, async (top) => {
		await ok(
			...["unshare", "--mount", "debootstrap", "--variant=minbase", ...options],
			...[suite, `${top}/files`, ...(await mirror())],
		);
		for (const file of ["/etc/hosts", "/etc/resolv.conf"])
			fs.copyFileSync(file, `${top}/files${file}`);
		fs.copyFileSync(BUNDLE, `${top}/files${TRUSTED}`);
	});

	return [files];
}

// What a build needs to reach the registries as this machine does.
async function online() {
	const proxies = Object.entries(process.env).filter(([name]) =>
		/^(https?|no)_proxy$/i.test(name),
	);

	return {
		...Object.fromEntries(proxies),
		NODE_EXTRA_CA_CERTS: TRUSTED,
		npm_config_registry: await ok("npm", "config", "get", "registry"),
	};
}

class Layer {
	constructor(below, top = `${PASSING}/${++count}`) {
		this.top = top;
		this.files = `${top}/files`;
		this.below = below;
		this.root = [this.files, ...below];
		fs.mkdirSync(this.files, { recursive: true });
	}

	// Only while nothing runs in it.
	add(from, to) {
		fs.mkdirSync(path.dirname(this.files + to), { recursive: true });
		return ok("cp", "-RT", from, this.files + to);
	}

	// The command is process 1, and has a network of its own if offline.
	start(argv, { env = {}, offline } = {}) {
		const variables = Object.entries({ HOME: "/root", PATH, ...env });

		return spawn(
			"unshare",
			[
				...["--mount", "--pid", "--kill-child", ...(offline ? ["--net"] : [])],
				...[`${root}/regress/install/enter.sh`, this.top, this.below.join(":")],
				...["env", "-i", ...variables.map((pair) => pair.join("=")), ...argv],
			],
			{ env: { PATH, OFFLINE: offline ? "1" : "" } },
		);
	}

	async sh(script, { offline } = {}) {
		const env = offline ? {} : await online();
		const child = this.start(["sh", "-ec", script], { env, offline });

		return succeeded(await finished(child), script);
	}
}

export const layer = (below) => new Layer(below);

// The root that a script leaves, where that does not depend on the checkout.
export async function prepared(below, script) {
	const key = createHash("sha256").update(`${below}\n${script}`).digest("hex");
	const files = await kept(key.slice(0, 12), (top) =>
		new Layer(below, top).sh(script),
	);

	return [files, ...below];
}
