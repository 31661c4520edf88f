// How the programs are built and installed.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
	bin,
	libexec,
	machine,
	root,
	run,
	succeeded,
	unlessSanitized,
} from "../lib/machine.mjs";

const programs = [bin, libexec].flatMap((dir) =>
	fs.readdirSync(dir).map((name) => path.join(dir, name)),
);

async function readelf(program, ...options) {
	return succeeded(
		await run(["readelf", "-W", ...options, program]),
		"readelf",
	);
}

const guarded = unlessSanitized("the sanitizer takes these guards' place");

for (const program of programs) {
	test(`${path.basename(program)} is hardened`, guarded, async () => {
		const elf = await readelf(program, "--dynamic", "--segments", "--dyn-syms");

		assert.match(elf, /\(FLAGS_1\).* PIE/);
		assert.match(elf, /GNU_RELRO/);
		assert.match(elf, /\(FLAGS\).* BIND_NOW/);
		assert.match(elf, /GNU_STACK.* RW /);
		assert.match(elf, / __stack_chk_fail@/);
		assert.match(elf, / __\w+_chk@/);
	});
}

test("only the front links libmicrohttpd", async () => {
	const linking = [];

	for (const program of programs) {
		if ((await readelf(program, "--dynamic")).includes("libmicrohttpd"))
			linking.push(path.basename(program));
	}
	assert.deepEqual(linking, ["toyon-front"]);
});

test("a staged install runs where it is moved to, without the checkout", async (t) => {
	const m = await machine(t);
	const prefix = `${m.dir}/moved here`;
	const toyon = async (...args) =>
		succeeded(await m.run([`${prefix}/bin/toyon`, ...args]), args[0]);
	const staging = [`DESTDIR=${m.dir}/a stage`, "PREFIX=/opt/toyon"];
	const repo = await m.repo();

	succeeded(await m.run(["make", "-C", root, "install", ...staging]), "make");
	fs.renameSync(`${m.dir}/a stage/opt/toyon`, prefix);
	assert.ok(fs.existsSync(`${prefix}/share/man/man1/toyonctl.1`));

	succeeded(await run(["mount", "-t", "tmpfs", "empty", root]), "mount");
	try {
		const id = await toyon("new", "--project", repo);
		assert.equal(await toyon("exec", id, "--", "cat", "README.md"), "hello");
		await toyon("stop");
	} finally {
		await run(["umount", "--lazy", root]);
	}
});
