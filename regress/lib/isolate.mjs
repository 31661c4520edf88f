// Running a program in namespaces of its own, with an empty environment.

import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root } from "./paths.mjs";
import { finished, isRoot, run } from "./process.mjs";

const SYSTEM_PATH = [
	"/usr/local/bin",
	"/usr/bin",
	"/bin",
	"/usr/sbin",
	"/sbin",
];

// A sandbox has a /tmp of its own, so a home under /tmp would be unlike any
// user's.  The scratch folder is mounted over one that no test needs.
function scratchPlace() {
	const needed = [root, process.execPath];

	return ["/srv", "/media", "/mnt"].find(
		(dir) =>
			fs.existsSync(dir) && !needed.some((file) => file.startsWith(`${dir}/`)),
	);
}

function start(command, seconds, scratch) {
	const place = scratchPlace();
	const nodeDir = path.dirname(process.execPath);

	return spawn(
		"unshare",
		[
			...(isRoot ? [] : ["--map-current-user", "--keep-caps"]),
			...["--net", "--mount", "--pid", "--mount-proc", "--kill-child"],
			...[`${root}/regress/lib/enter.sh`, scratch, place, ...command],
		],
		{
			cwd: root,
			timeout: seconds * 1000,
			killSignal: "SIGKILL",
			env: {
				CASES: process.env.CASES,
				CGROUP: process.env.CGROUP,
				HOME: `${place}/home`,
				INPUTS: process.env.INPUTS,
				PATH: [...new Set([nodeDir, ...SYSTEM_PATH])].join(":"),
				REGRESS_ISOLATED: "1",
				SANITIZED: process.env.SANITIZED,
				SEED: process.env.SEED,
				STEPS: process.env.STEPS,
				TMPDIR: place,
				WORKS: process.env.WORKS,
			},
		},
	);
}

// Returns as run does.  Its files are in memory, unless scratch names a folder.
export const isolated = (command, seconds, scratch = "") =>
	finished(start(command, seconds, scratch));

async function onDisk(use) {
	const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "toyon-test."));

	fs.chmodSync(scratch, 0o755);
	const result = await use(scratch);

	await run(["chmod", "-R", "u+rwX", scratch]);
	await run(["rm", "-rf", scratch]);
	return result;
}

// The same on a disk, as a benchmark must be.
export const isolatedOnDisk = (command, seconds) =>
	onDisk((scratch) => isolated(command, seconds, scratch));

// And for a long run, which shows its standard error as it comes.
export const isolatedAloud = (command) =>
	onDisk((scratch) => {
		const child = start(command, 0, scratch);

		child.stderr.pipe(process.stderr);
		return finished(child);
	});
