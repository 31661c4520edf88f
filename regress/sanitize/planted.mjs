// Sets off the fault that report.c plants, in each kind of walled process.

import { scriptedAgent } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";

const m = await machine();
await scriptedAgent(m);
const { id } = await m.worktree(await m.repo(), "--agent", "scripted");

await m.ctl(["exec", id, "--", "echo", "fault in toyon-worker"]);
await m.ctl(["send", id, "fault in toyon-chat"]);

// The engine's refusal quotes the argument that it does not know.
await m
	.api("POST", "/tickets", { body: { "fault in toyon-front": true } })
	.catch(() => {});

await m.ctl(["send", id, "fault in toyon-engine"]);
await m.close();
