// The cases: each is a machine with one worktree to work on, and a twin of that
// worktree in another clone, for git alone.

import { setTimeout } from "node:timers/promises";
import { addTurn, ordinaryTurns, writeChat } from "../../browser/history.mjs";
import { script, scriptedAgent } from "../../lib/agents.mjs";
import { succeeded } from "../../lib/machine.mjs";
import { code, inputs, leavings, pathOf, repository } from "./inputs.mjs";
import { settle } from "./meter.mjs";

export const LAST_WORDS = "That was the last.";
export const EDITED = pathOf(0);

const SPARE_DELAY_MS = 1200;
const SMALL = [100, 50];

// What differs from the small case.  Some disks take a millisecond to delete a
// file, so the cases that have the most are kept in memory.
export const CASES = {
	small: {},
	files: { repository: [100_000, 5000], inMemory: true },
	worktrees: { others: 199, inMemory: true },
	chat: { chatBytes: 100e6 },
	untracked: {
		left: Array.from({ length: 13_000 }, (_, n) => 5 + (n % 30)),
		inMemory: true,
	},
	diff: { left: [...Array(100).fill(11_500), 575_000] },
};

// Half of it is the pieces of answers, and half what commands printed.
function longChat(bytes) {
	const events = ordinaryTurns(bytes / 200);
	const call = { type: "tool", title: "npm test", kind: "execute" };

	for (let n = 0; n < bytes / 30_000; n++)
		addTurn(events, 1e5 + n, "Test it", [
			{ ...call, id: `c${n}`, status: "completed", output: code(n, 390) },
		]);
	return events;
}

class Scene {
	#commits = 0;

	constructor(m) {
		this.m = m;
		this.repo = `${m.home}/shop`;
		this.twinRepo = `${m.dir}/clone`;
		this.twin = `${m.dir}/twin`;
	}

	async sh(line, cwd = this.twin) {
		return succeeded(await this.m.run(["sh", "-ec", line], { cwd }), line);
	}

	// The route starts at the worktree's, unless it starts with a slash.
	async api(method, route, body) {
		const path = route.replace(/^(?!\/)/, `/worktrees/${this.id}/`);
		const reply = await this.m.api(method, path, { body });

		if (reply.status !== 200)
			throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
		return reply.body;
	}

	async turn(...steps) {
		await this.m.ok("send", this.id, script(...steps, { say: LAST_WORDS }));
		await this.m.ok("wait", this.id);
	}

	// A browser would wake, and ask, during all that follows.
	async leaveDesk() {
		await this.desk?.context.browser().close();
		this.desk = this.page = undefined;
	}

	// Toyon lets a moment pass before it makes the next spare.
	async rest() {
		await setTimeout(SPARE_DELAY_MS);
		await settle();
	}

	// A commit on the base, for the worktree and for its twin to catch up with.
	async moveBase() {
		const commit = `echo ${++this.#commits} >>README.md
			git commit -qm "Say more" README.md`;

		await this.sh(commit, this.repo);
		await this.sh(`git fetch -q ${this.repo} +main:main`);
	}
}

export async function prepare(m, name) {
	const { repository: size = SMALL, others = 0, ...more } = CASES[name];
	const origin = await repository(...size);
	const s = new Scene(m);

	s.edit = `for f in ${[0, 41, 82].map(pathOf).join(" ")}; do echo // >>$f; done`;
	if (more.left) s.edit += `; cp -r ${await leavings(name, more.left)}/out .`;
	await scriptedAgent(m, { read: [inputs] });
	await m.git(m.dir, "clone", "-q", origin, s.repo);
	await m.git(m.dir, "clone", "-q", "--bare", origin, s.twinRepo);
	await m.git(s.twinRepo, "worktree", "add", "-b", "twin", s.twin);

	const worktree = await m.worktree(s.repo, "--agent", "scripted");

	Object.assign(s, { id: worktree.id, files: worktree.path });
	await m.ok("wait", s.id);
	if (more.chatBytes) await writeChat(m, worktree, longChat(more.chatBytes));
	for (let n = 0; n < others; n++) {
		const id = await m.ok("new", "--project", s.repo, "--title", `Task ${n}`);

		await m.ok("wait", id);
		await m.ok("sleep", id);
	}
	await s.rest();
	return s;
}
