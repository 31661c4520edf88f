// exec passes streams and the exit status as a local command would.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { bin, machine } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());

const { id, path } = await m.worktree(await m.repo());
const exec = (...argv) => m.ctl(["exec", id, "--", ...argv]);

// A line for a shell outside, in which `inside` runs a command in the sandbox.
const outside = (line) =>
	m.run([
		"bash",
		"-c",
		`inside() { "$0" exec ${id} -- "$@"; }; ${line}`,
		`${bin}/toyonctl`,
	]);

test("the three streams stay apart, and the status comes back", async () => {
	assert.deepEqual(
		await m.sh(id, "cat; echo err >/dev/stderr; exit 42", { input: "in" }),
		{ code: 42, signal: null, stdout: "in", stderr: "err\n" },
	);
});

test("arguments arrive as they are, options of ours included", async () => {
	const words = ["", "a b", "--json", "--help", "--", "$HOME", "é\n"];
	const { stdout } = await exec("printf", "%s|", ...words);

	assert.equal(stdout, `${words.join("|")}|`);
});

test("a command that cannot start exits as in a shell", async () => {
	const missing = await exec("no-such-program");
	const plain = await exec("./README.md");

	assert.deepEqual([missing.code, plain.code], [127, 126]);
	assert.match(missing.stderr, /no-such-program: not found in the sandbox/);
	assert.match(plain.stderr, /README.md: Permission denied/);
	assert.equal((await m.sh(id, "kill -KILL $$")).code, 137);
});

test("megabytes of any bytes pass both ways at once", async () => {
	const sent = randomBytes(8 << 20);
	const child = m.spawn(["exec", id, "--", "tee", "/dev/stderr"]);

	child.stdin.end(sent);
	for (const got of await Promise.all([child.stdout, child.stderr].map(buffer)))
		assert.ok(got.equals(sent));
});

test("a reader that leaves ends the command by SIGPIPE", async () => {
	const line = "inside yes | head -n 1; echo $PIPESTATUS";
	const { stdout, stderr } = await outside(line);

	assert.deepEqual({ stdout, stderr }, { stdout: "y\n141\n", stderr: "" });
});

test("input that is endless, or closed, holds nothing up", async () => {
	assert.equal((await outside("yes | inside head -n 1")).stdout, "y\n");
	assert.equal((await outside("inside cat <&-")).code, 0);
});

test("output that is lost makes it fail", async () => {
	const { code, stderr } = await outside("inside echo hi >/dev/full");

	assert.equal(code, 1);
	assert.match(stderr, /No space left/);
});

test("a child left behind does not hold it up, and lives on", async () => {
	const pid = Number((await m.sh(id, "sleep 600 & echo $!")).stdout);

	assert.equal((await m.sh(id, "yes >&2 & echo done")).stdout, "done\n");
	assert.equal((await m.sh(id, `kill ${pid}`)).code, 0);
});

test("a file given as input cannot be reopened for writing", async () => {
	const file = await m.write("mine", "kept\n");
	const spoil = "sh -c 'echo spoilt >/proc/self/fd/0'";

	await outside(`inside ${spoil} <${file}`);
	assert.equal(await fs.readFile(file, "utf8"), "kept\n");
	await outside(`${spoil} <${file}`);
	assert.equal(await fs.readFile(file, "utf8"), "spoilt\n");
});

test("a command starts clean, at the top of the worktree", async () => {
	const state = "grep -E '^Sig(Blk|Ign)' /proc/self/status";

	assert.equal(
		(await m.sh(id, "pwd; umask; ulimit -n; ls /proc/$$/fd")).stdout,
		`${path}\n0022\n1024\n0\n1\n2\n`,
	);
	assert.match((await m.sh(id, state)).stdout, /^(Sig\w+:\t0+\n){2}$/);
});
