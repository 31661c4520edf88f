// The machine's Unix sockets are closed, also in folders that are shown (S7).

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { machine, root, succeeded } from "../lib/machine.mjs";
import { both, connect, graft, listen } from "./walls.mjs";

const LANDLOCK_WITH_SOCKETS = 9;

async function ageKernel(m) {
	const library = `${m.dir}/old-landlock.so`;
	const source = `${root}/regress/walls/old-landlock.c`;
	const cc = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source];

	succeeded(await m.run(cc), "cc");
	m.env.LD_PRELOAD = library;
}

async function landlockOf(m) {
	const { stdout } = await m.ctl(["doctor"]);

	return Number(stdout.match(/Landlock (\d+)/)[1]);
}

async function trySockets(t, old) {
	const m = await machine(t);
	const at = {};

	for (const name of ["read", "write", "agent", "opt", "home"]) {
		await m.write(`${m.dir}/${name}/file`, "x");
		at[name] = await listen(t, `${m.dir}/${name}/socket`);
	}
	await graft(t, `${m.dir}/opt`, "/opt");
	at.opt = await listen(t, "/opt/bus");
	at.run = await listen(t, "/run/bus");
	await fs.chmod(at.opt, 0o777);
	await m.write(
		".toyon/agents.json",
		JSON.stringify({ claude: { read: [`${m.dir}/agent`] } }),
	);
	if (old) await ageKernel(m);

	const w = await m.worktree(await m.repo());
	const rule = (verb, ...words) => m.ok(verb, "--worktree", w.id, ...words);
	const boxes = both(m, w);
	const [agent, work] = boxes;

	await rule("allow", "read", `${m.dir}/read`);
	await rule("allow", "write", `${m.dir}/write`);

	await t.test("showing a folder does not open its sockets", async () => {
		await agent.can(`cat ${m.dir}/agent/file`);
		for (const box of boxes) {
			await box.can(`cat ${m.dir}/read/file ${m.dir}/write/file /opt/file`);
			await box.cannot(...Object.values(at).map(connect));
		}
	});

	await t.test("allow socket opens one, until revoked", async () => {
		for (const file of [at.run, at.read, at.opt]) {
			await rule("allow", "socket", file);
			for (const box of boxes) await box.can(connect(file));
			await work.cannot(connect(at.write));
			await rule("revoke", "socket", file);
			await work.cannot(connect(file));
		}
	});

	await t.test("allow socket on a folder opens later ones too", async () => {
		await rule("allow", "socket", `${m.dir}/agent`);
		await work.can(connect(at.agent));
		await work.can(connect(await listen(t, `${m.dir}/agent/later`)));
	});

	await t.test("allow read does not take a socket", async () => {
		const result = await m.ctl(["allow", "--worktree", w.id, "read", at.run]);

		assert.equal(result.code, 1);
		assert.match(result.stderr, /allow socket/);
	});

	await t.test("the worktree's own sockets work", async () => {
		const serve = (file) =>
			`exec node -e 'net.createServer().listen(process.argv[1], () => {
				console.log("up"); process.stdin.on("end", process.exit).resume() })' ${file}`;
		const server = m.spawn(["exec", w.id, "--", "sh", "-c", serve("/tmp/own")]);

		await new Promise((resolve) => server.stdout.once("data", resolve));
		for (const box of boxes) await box.can(connect("/tmp/own"));
		server.stdin.end();
	});

	if (old || (await landlockOf(m)) < LANDLOCK_WITH_SOCKETS)
		await t.test("a closed socket is covered", () =>
			work.can(`test -f ${at.read} && test -f ${at.opt}`),
		);
	else
		await t.test("a socket made after the start is closed", async () => {
			await work.can("true");
			await work.cannot(connect(await listen(t, `${m.dir}/read/later`)));
		});
}

test("on this kernel", (t) => trySockets(t, false));
test("on a kernel whose Landlock has no sockets", (t) => trySockets(t, true));
