// What the tests of the walls share.

import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { run, succeeded } from "../lib/machine.mjs";

export const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// A folder of the worktree's, beside its files.
export const beside = (w, name) => path.join(w.path, "..", name);

// Assertions about scripts in one sandbox.  A refusal must be the script's own:
// a sandbox that did not start fails the test.
export function sandbox(m, w, agent) {
	const where = agent ? "the agent's sandbox" : "the work sandbox";

	return {
		agent,
		async can(script) {
			const result = await m.sh(w.id, script, { agent });

			return succeeded(result, `${script} in ${where}`);
		},
		async cannot(...scripts) {
			for (const script of scripts) {
				const said = await this.can(
					`if (${script}) >/dev/null 2>&1; then echo done; else echo refused; fi`,
				);
				assert.equal(said, "refused", `${script} in ${where}`);
			}
		},
	};
}

export const both = (m, w) => [sandbox(m, w, true), sandbox(m, w, false)];

// A decoy service that lasts as long as the test.
export async function listen(t, file) {
	const server = net.createServer((peer) => peer.on("error", () => {}).end());

	await once(server.listen(file), "listening");
	t.after(() => server.close());
	return file;
}

export const connect = (file) => `/run/toyon/toyon-probe socket ${quote(file)}`;

// Puts a folder at a path, in this file's own mount namespace.
export async function graft(t, folder, place) {
	succeeded(await run(["mount", "--bind", folder, place]), "mount");
	t.after(() => run(["umount", "--lazy", place]));
}
