// Sets off the fault that report.c plants, in each kind of walled process.

import { scriptedAgent } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";

const m = await machine();
await scriptedAgent(m);
const { id } = await m.worktree(await m.repo(), "--agent", "scripted");

await m.ctl(["exec", id, "--", "echo", "fault in toyon-worker"]);
await m.ctl(["send", id, "fault in toyon-chat"]);

// The front is told a worktree's title only when a client asks it.
await m.ok("rename", id, "fault in toyon-front");
await m.api("GET", `/worktrees/${id}`).catch(() => {});

await m.ctl(["send", id, "fault in toyon-engine"]);
await m.close();
