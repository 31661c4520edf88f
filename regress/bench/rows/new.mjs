// Making a worktree, beside git making one and cp copying its dependencies.

import fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import {
	median,
	report,
	rounds,
	timed,
	toyonctl,
	withMachines,
} from "../measure.mjs";

const FILES = 1000;
const PACKAGES = 2500;
const FILES_A_PACKAGE = 20;

const TEST = "require('./src/0/0.js')\n";

function sources() {
	const files = { ".gitignore": "node_modules\n", "test.js": TEST };

	for (let i = 0; i < FILES - 2; i++)
		files[`src/${i % 50}/${i}.js`] = `// ${i}\n`.repeat(100);
	return files;
}

// As the machine's user, who must own them.
function install(m, repo) {
	const script = `
		const fs = require("fs");
		for (let p = 0; p < ${PACKAGES}; p++) {
			fs.mkdirSync("node_modules/p" + p, { recursive: true });
			for (let f = 0; f < ${FILES_A_PACKAGE}; f++)
				fs.writeFileSync("node_modules/p" + p + "/" + f, "x".repeat(1000));
		}`;

	return m.run([process.execPath, "-e", script], { cwd: repo });
}

// Until the spare is whole, and Toyon has nothing left to copy or delete.
async function rest(m, staged) {
	const top = `${m.toyonHome}/worktrees`;
	const has = (id, name) => fs.existsSync(`${top}/${id}/${name}`);
	const isReady = (id) =>
		has(id, "spare") &&
		(!staged ||
			(has(id, "staged") &&
				fs.readdirSync(`${top}/${id}/staged`).some((n) => n !== "part")));

	for (;;) {
		const ids = fs.existsSync(top) ? fs.readdirSync(top) : [];

		if (ids.some(isReady)) break;
		await pause(100);
	}
	await m.run(["sync"]);
}

// One round makes three in a row, of which only the first finds a spare, and
// runs a test in a fourth.  Each figure is added to a list of its own.
function contestant(m, repo, dependencies, make, test) {
	const figures = {
		ready: [],
		"no spare": [],
		"three in a row": [],
		"first test": [],
	};
	const sh = (script) => timed(m, ["sh", "-c", script], { cwd: repo });
	const round = async () => {
		await rest(m, dependencies);
		const [first, second, third] = [
			await sh(make),
			await sh(make),
			await sh(make),
		];

		await rest(m, dependencies);
		figures["first test"].push(await sh(`${make} && ${test}`));
		figures.ready.push(first);
		figures["no spare"].push(second);
		figures["three in a row"].push(first + second + third);
	};

	return { figures, round };
}

async function contest(m, dependencies, count) {
	const repo = await m.repo({ files: sources() });
	const copy = dependencies ? ' && cp -a node_modules "$d"' : "";
	const ours = contestant(
		m,
		repo,
		dependencies,
		`d=$("${toyonctl}" new) && "${toyonctl}" wait "$d"`,
		`"${toyonctl}" exec "$d" -- node test.js`,
	);
	const theirs = contestant(
		m,
		repo,
		dependencies,
		`d=$(mktemp -d ../peer.XXXXXX) && git worktree add -q "$d"${copy}`,
		'cd "$d" && node test.js',
	);

	if (dependencies) await install(m, repo);
	await m.ok("open", "--yes", "--no-browser", repo);
	for (let i = 0; i < count; i++)
		for (const side of i % 2 ? [theirs, ours] : [ours, theirs])
			await side.round();
	return (name) => ({
		ours: median(ours.figures[name]),
		theirs: median(theirs.figures[name]),
	});
}

const ROWS = [
	{
		size: "1,000 files",
		peer: "git worktree add",
		count: rounds,
		targets: {
			ready: { better: 2 },
			"three in a row": null,
			"first test": null,
		},
	},
	{
		size: "50,000 dependencies",
		peer: "git worktree add, cp -a",
		dependencies: true,
		// A round fills nearly 2 GB of disk.
		count: Math.min(rounds, 3),
		targets: {
			ready: { better: 20 },
			"no spare": { within: 1.2 },
			"three in a row": null,
			"first test": null,
		},
	},
];

for (const { size, peer, dependencies, count, targets } of ROWS)
	await withMachines(async (m) => {
		const figuresOf = await contest(m, dependencies, count);

		for (const [name, target] of Object.entries(targets))
			report({
				work: `new, ${size}, ${name}`,
				unit: "ms",
				peer,
				target,
				...figuresOf(name),
			});
	});
