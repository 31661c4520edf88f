// The environment, other processes and system calls (S7), and running as root.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { isRoot, libexec, machine } from "../lib/machine.mjs";
import { both, graft } from "./walls.mjs";

const m = await machine(undefined, {
	env: { DECOY_TOKEN: "decoy-secret", SSH_AUTH_SOCK: "/x", LC_TIME: "C" },
});
after(() => m.close());

const w = await m.worktree(await m.repo());
const boxes = both(m, w);
const [, work] = boxes;
const asRoot = { skip: !isRoot && "only root owns the system's files" };

test("the daemon's variables stay outside, but for the locale", async () => {
	for (const box of boxes) {
		const all = await box.can("env; cat /proc/*/environ /proc/*/cmdline; :");

		assert.match(all, /^LC_TIME=C$/m);
		assert.match(all, new RegExp(`^TOYON_WORKTREE=${w.id}$`, "m"));
		assert.doesNotMatch(all, /decoy-secret|SSH_AUTH_SOCK/);
	}
});

test("other processes can be neither seen nor signalled", async () => {
	const decoy = m.start(["sleep", "86401"]);

	for (const box of boxes) {
		const seen = await box.can("sleep 86402 & ps -eo args; kill $!");

		assert.match(seen, /sleep 86402/);
		assert.doesNotMatch(seen, /86401|toyond/);
		assert.equal(await box.can("cat /proc/1/comm"), "toyon-worker");
	}
	assert.equal(decoy.exitCode, null);
});

test("each namespace is the sandbox's own", async () => {
	for (const kind of ["cgroup", "ipc", "mnt", "net", "pid", "user", "uts"]) {
		const link = `/proc/self/ns/${kind}`;

		assert.notEqual(
			await work.can(`readlink ${link}`),
			await fs.readlink(link),
		);
	}
});

test("a command is the same user, with no powers and no stray descriptor", async () => {
	for (const box of boxes) {
		const status = await box.can("cat /proc/self/status");

		assert.equal(Number(await box.can("id -u")), process.getuid());
		for (const set of ["Prm", "Eff", "Amb"])
			assert.match(status, new RegExp(`^Cap${set}:\\s0+$`, "m"));
		assert.match(status, /^NoNewPrivs:\s1$/m);
		assert.equal(await box.can("ls /proc/$$/fd; :"), "0\n1\n2");
	}
});

test("calls that no build needs are refused", async () => {
	const calls = "TIOCSTI keyctl bpf io_uring userfaultfd perf mount vsock";
	const probe = "/run/toyon/toyon-probe call";

	// The kernel answers these two in its own words, whatever its settings.
	for (const call of ["TIOCSTI", "vsock"])
		assert.equal(
			(await m.run([`${libexec}/toyon-probe`, "call", call])).code,
			0,
		);
	for (const box of boxes) {
		await box.can(`${probe} ptrace`);
		for (const call of calls.split(" "))
			assert.equal(await box.can(`${probe} ${call}; echo $?`), "1", call);
	}
});

test("gdb and strace work", async () => {
	await work.can(
		"echo 'int answer = 42; int main(void) { return 0; }' | cc -g -xc -o /tmp/a -",
	);
	assert.match(
		await work.can(
			"gdb -nx -batch -ex 'break main' -ex run -ex 'print ++answer' /tmp/a",
		),
		/= 43/,
	);
	assert.match(await work.can("strace -f /tmp/a 2>&1"), /exit_group\(0\)/);
});

test("terminals, shared memory and PostgreSQL's folder are there", async () => {
	assert.match(await work.can("script -qec tty /dev/null"), /^\/dev\/pts\/\d/);
	await work.can("echo x >/dev/shm/x && echo x >/var/run/postgresql/x");
	assert.ok(Number(await work.can("getconf _NPROCESSORS_ONLN")) > 0);
});

test("a browser's kind of sandbox nests, and uncovers nothing", async () => {
	const nested = "unshare --user --keep-caps --pid --fork --net";

	await work.can(`${nested} chroot / true`);
	await work.cannot(
		`${nested} --mount umount .mcp.json`,
		`${nested} sh -c 'echo x >${w.path}/.mcp.json'`,
	);
});

test("root cannot read root-only files in the system", asRoot, async (t) => {
	// One file system can disown root; the other, an overlay, is searched.
	await fs.mkdir(`${m.dir}/opt`);
	await graft(t, `${m.dir}/opt`, "/opt");
	for (const top of ["/opt/decoy", "/etc/decoy"]) {
		await m.write(`${top}/deep/public`, "x");
		await m.write(`${top}/deep/private`, "x", { mode: 0o640 });
		await m.write(`${top}/shut/file`, "x");
		await fs.chmod(`${top}/shut`, 0o700);
	}
	await m.ok("restart");

	const check = async (box, top) => {
		await box.can(`cat ${top}/deep/public`);
		await box.cannot(`cat ${top}/deep/private`, `cat ${top}/shut/file`);
	};
	for (const box of boxes)
		for (const top of ["/opt/decoy", "/etc/decoy"]) await check(box, top);

	for (const folder of ["/opt/decoy", "/opt"]) {
		await m.ok("allow", "--worktree", w.id, "read", folder);
		await check(work, "/opt/decoy");
	}
	await m.ok("allow", "--worktree", w.id, "read", "/opt/decoy/deep/private");
	await work.can("cat /opt/decoy/deep/private");
});

test("root has no hold on /dev or on the kernel's files", asRoot, async () => {
	// What covers a file is a device that cannot be opened.
	const exposed = [
		"find /proc -path '/proc/[0-9]*' -prune -o -path /proc/sys/net -prune -o",
		"-type f \\( -writable -o ! -perm -o=r -readable \\)",
		"-exec test -f {} \\; -print 2>/dev/null; :",
	].join(" ");

	for (const box of boxes) {
		await box.can("echo x >/dev/null && cat /proc/meminfo");
		await box.can("echo name >/proc/self/comm");
		assert.equal(await box.can(exposed), "");
		await box.cannot(": </proc/timer_list");
		for (const file of ["/dev/null", "/proc/meminfo", "/proc/sys"])
			assert.match(await box.can(`findmnt -no OPTIONS ${file}`), /^ro,[^\n]*$/);
	}
});
