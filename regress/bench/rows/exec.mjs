// Running `true` in a sandbox, each tool by the command that it installs.

import {
	alternate,
	report,
	rounds,
	timed,
	toyonctl,
	withMachines,
} from "../measure.mjs";
import { codex, srt } from "../peers.mjs";

// Each case, and how many times faster than each peer it is to be.
const TARGETS = {
	awake: { "codex sandbox": 10, srt: 50 },
	asleep: { "codex sandbox": 2, srt: 10 },
};

await withMachines(async (m, theirs) => {
	const repo = await m.repo();
	const [awake, asleep] = [await m.worktree(repo), await m.worktree(repo)];
	const exec = ({ id }) => timed(m, [toyonctl, "exec", id, "--", "true"]);
	const there = { cwd: await theirs.repo() };

	const times = await alternate(
		{
			awake: () => exec(awake),
			asleep: () => m.ok("sleep", asleep.id).then(() => exec(asleep)),
			"codex sandbox": () =>
				timed(theirs, [codex(), "sandbox", "--", "true"], there),
			srt: () => timed(theirs, [srt(), "true"], there),
		},
		rounds * 3,
	);

	for (const [state, peers] of Object.entries(TARGETS))
		for (const [peer, better] of Object.entries(peers))
			report({
				work: `exec true, ${state}`,
				unit: "ms",
				ours: times[state],
				peer,
				theirs: times[peer],
				target: { better },
			});
});
