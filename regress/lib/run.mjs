// The test runner.  Each file gets namespaces of its own and an empty
// environment, so that no test can reach the machine's network or services.

import fs from "node:fs";
import path from "node:path";
import { collected, withSources } from "../sanitize/reports.mjs";
import { isolated } from "./isolate.mjs";
import { build, root, sanitized } from "./paths.mjs";
import { unprivileged } from "./process.mjs";

const AT_ONCE = 2;
const LIMIT_SECONDS = sanitized ? 900 : 300;

// How each kind of test is run, and how it reports its counts.
const KINDS = [
	{
		suffix: "_test.c",
		command: (file) =>
			unprivileged([path.join(build, path.relative(root, file).slice(0, -2))]),
		passed: /^\[ {2}PASSED {2}\] (\d+) test/gm,
		failed: /^\[ {2}FAILED {2}\] (?:.*: )?(\d+) test/gm,
		skipped: /^\[ {2}SKIPPED \] (?:.*: )?(\d+) test/gm,
	},
	{
		suffix: ".test.mjs",
		command: (file) => [process.execPath, "--test-reporter=spec", file],
		passed: /^ℹ pass (\d+)$/gm,
		failed: /^ℹ (?:fail|cancelled) (\d+)$/gm,
		skipped: /^ℹ (?:skipped|todo) (\d+)$/gm,
	},
];

const kindOf = (file) => KINDS.find(({ suffix }) => file.endsWith(suffix));

function testsAt(place) {
	if (!fs.statSync(place).isDirectory()) return kindOf(place) ? [place] : [];
	return fs
		.readdirSync(place)
		.filter((name) => name !== "node_modules")
		.flatMap((name) => testsAt(path.join(place, name)));
}

function testsNamed(name) {
	const files = fs.existsSync(name) ? testsAt(fs.realpathSync(name)) : [];

	if (files.length === 0) {
		console.error(`${name}: no NAME_test.c or NAME.test.mjs is there`);
		process.exit(2);
	}
	return files;
}

function count(output, pattern) {
	return [...output.matchAll(pattern)].reduce((n, m) => n + Number(m[1]), 0);
}

// What is wrong with a file, beyond the failures that it reported itself.
function trouble({ code, signal }, { passed, failed, skipped }) {
	if (signal !== null) return `did not end in ${LIMIT_SECONDS} s`;
	if (failed > 0) return null;
	if (code !== 0) return `ended with ${code}`;
	return passed + skipped === 0 ? "ran no test" : null;
}

function summary({ passed, failed, skipped }) {
	const rest = skipped > 0 ? `, ${skipped} skipped` : "";

	return `${passed} passed, ${failed} failed${rest}`;
}

async function runFile(file, total) {
	const kind = kindOf(file);
	const started = Date.now();
	const result = await isolated(collected(kind.command(file)), LIMIT_SECONDS);
	const seconds = ((Date.now() - started) / 1000).toFixed(1);
	// What failed comes last, beside the verdict, where a cut log keeps it.
	const output = `${result.stderr}\n${result.stdout}`;
	const counts = {};

	for (const key of Object.keys(total)) counts[key] = count(output, kind[key]);
	const problem = trouble(result, counts);
	if (problem !== null) counts.failed++;
	for (const key of Object.keys(total)) total[key] += counts[key];

	const verdict = counts.failed > 0 ? "FAIL" : "ok  ";
	const note = problem ?? summary(counts);
	if (counts.failed > 0 || process.env.V)
		console.log(withSources(output.trim()));
	else if (sanitized && counts.skipped > 0)
		console.log(output.match(/^\s*﹣.*/gm)?.join("\n") ?? "");
	console.log(
		`${verdict} ${path.relative(root, file)}: ${note} (${seconds} s)`,
	);
}

const names = process.argv.slice(2);
const queue = (names.length ? names : [`${root}/regress`]).flatMap(testsNamed);
const total = { passed: 0, failed: 0, skipped: 0 };

await Promise.all(
	Array.from({ length: AT_ONCE }, async () => {
		while (queue.length > 0) await runFile(queue.shift(), total);
	}),
);
console.log(summary(total));
process.exitCode = total.failed > 0 ? 1 : 0;
