// An installed Toyon needs nothing of the tree that it was built in.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { machine, root, run, succeeded } from "../lib/machine.mjs";

// Built files keep their times, so that make has nothing to do again.
const copyTree = (to) =>
	fs.cp(root, to, {
		recursive: true,
		preserveTimestamps: true,
		filter: (file) =>
			!/^\/(\.git|regress\/node_modules|obj\/(regress|conda.*|darwin|fuzz|sanitize))$/.test(
				file.slice(root.length),
			),
	});

test("make install gives a Toyon that runs with the tree gone", async (t) => {
	const m = await machine(t);
	const [copy, prefix] = [`${m.dir}/copy`, `${m.home}/my apps`];
	const ok = async (...argv) => succeeded(await m.run(argv), argv.join(" "));
	const toyon = (...args) => ok(`${prefix}/bin/toyon`, ...args);

	await copyTree(copy);
	await ok("make", "-C", copy, "install", `PREFIX=${prefix}`);
	await fs.rm(copy, { recursive: true });
	await fs.access(`${prefix}/share/man/man1/toyonctl.1`);

	const notices = await fs.readFile(`${prefix}/share/doc/toyon/copyright`);
	for (const name of ["preact", "@xterm/xterm", "@lezer/common"]) {
		const licence = `${root}/toyond/ui/node_modules/${name}/LICENSE`;

		assert.ok(notices.includes(await fs.readFile(licence)), name);
	}

	// The mount is this file's own.  It hides the tree that was copied.
	succeeded(await run(["mount", "-t", "tmpfs", "gone", root]), "mount");
	try {
		const repo = await m.repo();
		const id = await toyon("new", "--project", repo);

		await toyon("exec", id, "--", "sh", "-c", "echo hi >made");
		await toyon("land", id, "-m", "Make a file");
		assert.equal(await m.git(repo, "show", "main:made"), "hi");
	} finally {
		await run(["umount", root]);
	}
});
