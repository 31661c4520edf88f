// usage: run.mjs [--seconds N] [TARGET...]
// A short run starts from the seeds and tries a fixed number of inputs.  A long
// one keeps what it learns, and says how many of its sources' functions it ran.
// Inputs that fail are left in obj/fuzz/runs/TARGET, and are tried first.

import fs from "node:fs";
import { parseArgs } from "node:util";
import { isolated } from "../lib/isolate.mjs";
import { obj, root } from "../lib/paths.mjs";
import { unprivileged } from "../lib/process.mjs";
import { targets } from "./targets.mjs";

const { values, positionals } = parseArgs({
	options: { seconds: { type: "string" } },
	allowPositionals: true,
});
const seconds = Number(values.seconds ?? 0);
const seed = process.env.SEED ?? (seconds ? Date.now() % 1e9 : 1);
const AT_ONCE = seconds ? 1 : 2;

const filesIn = (folder) =>
	fs
		.readdirSync(`${root}/${folder}`, { withFileTypes: true })
		.filter(({ name }) => name !== "ui")
		.flatMap((entry) => {
			const path = `${folder}/${entry.name}`;
			return entry.isDirectory() ? filesIn(path) : [path];
		});
const product = fs
	.readdirSync(root)
	.filter((name) => /^(lib|toyon)/.test(name))
	.flatMap(filesIn);

// libFuzzer's dictionaries spell strings as C does, if they have no escape.
function dictionary({ sources }) {
	const words = product
		.filter((file) => sources.test(file))
		.flatMap((file) =>
			fs.readFileSync(`${root}/${file}`, "utf8").match(/"(?:[^"\\\n]|\\.)*"/g),
		)
		.filter(
			(word) => /^"[!#-[\]-~]{1,32}"$/.test(word) && !word.endsWith('.h"'),
		);

	return [...new Set([...words, '"\\x0d\\x0a"', '"\\x0a~~\\x0a"'])].join("\n");
}

function prepare(target) {
	const folder = `${obj}/fuzz/runs/${target.name}`;

	for (const part of ["seeds", "short"])
		fs.rmSync(`${folder}/${part}`, { recursive: true, force: true });
	for (const part of ["seeds", "short", "long", "failed"])
		fs.mkdirSync(`${folder}/${part}`, { recursive: true });
	for (const [i, bytes] of target.seeds.entries())
		fs.writeFileSync(`${folder}/seeds/${i}`, bytes);
	fs.writeFileSync(`${folder}/words`, dictionary(target));
	return folder;
}

function command(target) {
	const length = seconds
		? [`-max_total_time=${seconds}`, "-print_coverage=1", "long"]
		: [`-runs=${target.runs}`, "-reload=0", "-use_cmp=0", "short"];

	return unprivileged([
		...["env", "-C", prepare(target), `FUZZ_TARGET=${target.name}`],
		// A small process forks sooner.
		"ASAN_OPTIONS=quarantine_size_mb=8:allow_addr2line=1:handle_abort=1",
		"UBSAN_OPTIONS=print_stacktrace=1",
		...[`${obj}/fuzz/fuzz`, `-seed=${seed}`, "-dict=words", "-max_len=4096"],
		...["-timeout=30", "-artifact_prefix=failed/", "-print_funcs=0"],
		// A thread would watch that limit, and may hold a lock at a fork.
		...["-rss_limit_mb=0", "-malloc_limit_mb=2048"],
		...[...length, "seeds", "failed"],
	]);
}

// Not edges: most of those are UBSan's own, and must never be taken.
function depth({ sources }, output) {
	const all = [...output.matchAll(/^(UN)?COVERED_FUNC.* (\S+):\d+$/gm)].filter(
		([, , file]) => sources.test(file.replace(`${root}/`, "")),
	);
	const reached = all.filter(([, missed]) => !missed);

	return all.length ? `, ${reached.length} of ${all.length} functions` : "";
}

async function fuzz(target) {
	const { code, stderr } = await isolated(command(target), seconds + 300);
	const [, runs] = stderr.match(/^#(\d+)\tDONE/m) ?? [];

	fs.writeFileSync(`${obj}/fuzz/runs/${target.name}/log`, stderr);
	if (code === 0 && runs !== undefined) {
		console.log(
			`ok   fuzz ${target.name}: ${runs} inputs${depth(target, stderr)}`,
		);
		return true;
	}
	console.log(
		stderr.replace(
			/^(#\d+\t|INFO: |(UN)?COVERED_FUNC| +UNCOVERED_PC).*\n/gm,
			"",
		),
	);
	console.log(`FAIL fuzz ${target.name}: see obj/fuzz/runs/${target.name}`);
	return false;
}

const queue = positionals.length
	? positionals.map((wanted) => targets.find(({ name }) => name === wanted))
	: [...targets];
const counts = { passed: 0, failed: 0 };

if (queue.includes(undefined) || !(seconds >= 0)) {
	console.error(
		`Give SECONDS as a number, and TARGETS from: ${targets.map(({ name }) => name).join(" ")}`,
	);
	process.exit(2);
}
console.log(`Fuzzing with SEED=${seed}`);
await Promise.all(
	Array.from({ length: AT_ONCE }, async () => {
		while (queue.length > 0)
			counts[(await fuzz(queue.shift())) ? "passed" : "failed"]++;
	}),
);
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 ? 1 : 0;
