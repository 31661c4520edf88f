// Ordinary work inside the walls, beside the same in the main checkout.  The
// registry is on loopback, so no slow network hides what the way out costs.

import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs/promises";
import { root, succeeded } from "../../lib/machine.mjs";
import {
	alternate,
	report,
	timed,
	toyonctl,
	withMachines,
} from "../measure.mjs";

const PORT = 4873;
const REGISTRY = `http://localhost:${PORT}`;
const DOWNLOAD_MB = 100;
const PACKAGES = 150;
const FILES_EACH = 20;

// What is timed, and what it leaves behind.
const WORK = {
	[`download, ${DOWNLOAD_MB} MB`]: `curl -fsS -o large ${REGISTRY}/large`,
	[`npm ci, ${PACKAGES} packages`]: `npm ci --cache cache --registry ${REGISTRY} --no-audit --no-fund --no-update-notifier`,
	"build of toyonctl": "make obj/bin/toyonctl",
};
const LEFT = ["large", "cache", "node_modules", "obj"];

// Packs a made-up package, and returns its entry for a lock file.
async function publish(m, name, served) {
	const source = `${m.dir}/source/${name}`;
	const version = "1.0.0";
	const tarball = `${served}/${name}.tgz`;

	await m.write(
		`${source}/package/package.json`,
		JSON.stringify({ name, version }),
	);
	for (let i = 0; i < FILES_EACH; i++)
		await m.write(
			`${source}/package/lib/${i}.js`,
			`exports.text = "${randomBytes(2048).toString("hex")}";\n`,
		);
	succeeded(await m.run(["tar", "czf", tarball, "-C", source, "package"]));

	const hash = createHash("sha512").update(await fs.readFile(tarball));
	return {
		version,
		resolved: `${REGISTRY}/${name}.tgz`,
		integrity: `sha512-${hash.digest("base64")}`,
	};
}

// Starts the registry, and returns the files of a project that uses it.
async function serve(m) {
	const served = `${m.dir}/served`;
	const manifest = { name: "app", dependencies: {} };
	const lock = { lockfileVersion: 3, packages: { "": manifest } };

	await m.write(`${served}/large`, randomBytes(DOWNLOAD_MB << 20));
	for (let i = 0; i < PACKAGES; i++) {
		manifest.dependencies[`p${i}`] = "1.0.0";
		lock.packages[`node_modules/p${i}`] = await publish(m, `p${i}`, served);
	}

	const server = `${root}/regress/bench/registry.mjs`;
	await once(m.start([process.execPath, server, PORT, served]).stdout, "data");
	return {
		// Or the guessed setup would run beside what is timed.
		"toyon.json": "{}",
		"package.json": JSON.stringify(manifest),
		"package-lock.json": JSON.stringify(lock),
		".gitignore": LEFT.join("\n"),
	};
}

async function project(m) {
	const repo = await m.repo({ files: await serve(m) });
	const makefile = await fs.readFile(`${root}/GNUmakefile`, "utf8");
	const included = makefile.match(/(?<=^include ).*/gm);
	const folders = ["lib", "toyonctl", "toyond/service"];

	for (const name of ["GNUmakefile", ...included, ...folders])
		await fs.cp(`${root}/${name}`, `${repo}/${name}`, { recursive: true });
	await m.git(repo, "add", "-A");
	await m.git(repo, "commit", "-qm", "Add something to build");
	return repo;
}

await withMachines(async (m) => {
	const repo = await project(m);
	const { id, path } = await m.worktree(repo);

	async function afresh(cwd, argv) {
		succeeded(await m.run(["rm", "-rf", ...LEFT], { cwd }), "rm");
		return timed(m, argv, { cwd });
	}

	await m.ok("allow", "--worktree", id, "host", `localhost:${PORT}`);
	for (const [work, line] of Object.entries(WORK)) {
		const argv = line.split(" ");

		report({
			work: `inside: ${work}`,
			unit: "ms",
			peer: "outside",
			target: { within: 1.1 },
			...(await alternate({
				ours: () => afresh(path, [toyonctl, "exec", id, "--", ...argv]),
				theirs: () => afresh(repo, argv),
			})),
		});
	}
});
