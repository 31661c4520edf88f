// Signals reach a command, and none from inside reaches process 1.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { finished, libexec, machine, until } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());

const { id, path } = await m.worktree(await m.repo());

// Returns when the script has printed something.
async function begin(script) {
	const child = m.spawn(["exec", id, "--", "sh", "-c", script]);
	const ended = finished(child);
	const [said] = await once(child.stdout, "data");

	return { child, ended, said: said.trim() };
}

async function stateOf(pid) {
	return (await m.sh(id, `cut -d' ' -f3 /proc/${pid}/stat`)).stdout.trim();
}

for (const name of ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2"])
	test(`SIG${name} is the command's to handle`, async () => {
		const { child, ended } = await begin(
			`trap 'kill $!; exit 7' ${name}; sleep 600 & echo; wait`,
		);

		child.kill(`SIG${name}`);
		assert.equal((await ended).code, 7);
	});

test("a signal goes to the whole process group", async () => {
	const { child, ended, said } = await begin("sleep 600 & echo $!; wait");

	assert.notEqual(await stateOf(said), "");
	child.kill("SIGTERM");
	assert.equal((await ended).code, 143);
	await until(async () => (await stateOf(said)) === "");
});

test("killing toyonctl ends even a command that ignores SIGTERM", async () => {
	const { child, said } = await begin(
		"trap '' TERM; sleep 600 & echo $!; wait",
	);

	child.kill("SIGKILL");
	await until(async () => (await stateOf(said)) === "");
});

test("an orphan is reaped", async () => {
	const { stdout } = await m.sh(id, "sleep 600 & echo $!");

	await m.sh(id, `kill ${stdout}`);
	await until(async () => (await stateOf(stdout.trim())) === "");
});

test("no signal from inside stops or ends process 1", async () => {
	const { said, child } = await begin("echo $$; exec sleep 600");
	const all = "for n in $(seq 64); do kill -$n 1; done";

	assert.equal((await m.sh(id, all)).code, 0);
	assert.match(await stateOf(1), /^[SR]$/);
	assert.match(await stateOf(said), /^[SR]$/);
	child.kill();
});

test("process 1 cannot be given a limit that would end it", async () => {
	assert.equal((await m.sh(id, "prlimit --pid $$ --cpu=600")).code, 0);
	assert.equal((await m.sh(id, "prlimit --pid 1 --cpu=600")).code, 1);
});

test("process 1's memory and descriptors are closed to commands", async () => {
	for (const peek of ["cat /proc/PID/environ", "readlink /proc/PID/fd/0"]) {
		assert.equal(
			(
				await m.sh(
					id,
					peek.replace("PID", () => "$$"),
				)
			).code,
			0,
		);
		assert.equal((await m.sh(id, peek.replace("PID", "1"))).code, 1);
	}
});

test("the worker refuses to run as any process but 1", async () => {
	const { code, stderr } = await m.run([`${libexec}/toyon-worker`]);

	assert.equal(code, 1);
	assert.match(stderr, /as process 1 of a sandbox/);
});

test("sleep lets a command tidy up, and exec says what happened", async () => {
	const { ended } = await begin(
		"trap 'echo tidy >farewell; exit' TERM; sleep 600 & echo; wait",
	);

	await m.ok("sleep", id);
	const { code, stderr } = await ended;
	assert.equal(code, 1);
	assert.match(stderr, /the sandbox was stopped/);
	assert.equal(await fs.readFile(`${path}/farewell`, "utf8"), "tidy\n");
	assert.equal((await m.sh(id, "true")).code, 0);
});
