// The programs that Toyon is measured beside, as package.json pins them.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { root } from "../lib/paths.mjs";

const POLL_MS = 5;
const PATIENCE_MS = 60_000;

function installed(file) {
	const whole = `${root}/regress/bench/node_modules/${file}`;

	if (!existsSync(whole)) throw new Error(`no ${whole}; run make bench`);
	return whole;
}

export const codex = () => installed(".bin/codex");
export const srt = () => installed(".bin/srt");

// The executable itself, which OpenCode's install script would put on PATH.
const opencode = () => installed(`opencode-linux-${process.arch}/bin/opencode`);

// Its updates and downloads have no network here, and must not count against it.
const OFFLINE = {
	OPENCODE_DISABLE_AUTOUPDATE: "1",
	OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
	OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
	OPENCODE_DISABLE_MODELS_FETCH: "1",
};

async function answers(port) {
	const url = `http://127.0.0.1:${port}/global/health`;
	const reply = await fetch(url, { signal: AbortSignal.timeout(1000) }).catch(
		() => null,
	);

	return reply?.ok;
}

// Starts `opencode serve`, and returns at its API's first answer.
export async function serveOpencode(m) {
	const child = m.start([opencode(), "serve", "--port", m.port], {
		env: OFFLINE,
		stdio: "ignore",
	});
	const gone = once(child, "exit");
	const deadline = Date.now() + PATIENCE_MS;

	while (!(await answers(m.port))) {
		if (child.exitCode !== null || Date.now() > deadline)
			throw new Error("opencode serve did not answer");
		await setTimeout(POLL_MS);
	}
	return { pid: child.pid, stop: () => child.kill("SIGKILL") && gone };
}

// The same for Toyon, over HTTP too.
export async function serveToyon(m) {
	await m.ok("start");
	const { status, body } = await m.api("GET", "/status");

	if (status !== 200) throw new Error(`Toyon answered ${status}`);
	return { pid: body.pid, stop: () => m.ok("stop") };
}
