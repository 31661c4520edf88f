// An agent's git config can make git wait for ever.  Toyon does not.

import { test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { refused, worktree } from "./repo.mjs";

test("git that hangs inside is stopped, and the worktree can go", async (t) => {
	const m = await machine(t);
	const w = await worktree(m, await m.repo());

	await m.ok("diff", w.id);
	await w.sh("mkfifo /tmp/never; git config --add include.path /tmp/never");
	await refused(m, ["diff", w.id], /git did not finish/);
	await m.ok("rm", "--force", w.id);
});
