// What the kernel refuses each confined child.  The running process is made to
// try each system call, and so is a twin that is not confined.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import { after, test } from "node:test";
import { fixture, machine, run, succeeded, until } from "../lib/machine.mjs";
import { child, isAlive, proc, start, wakeChat } from "./support.mjs";

const { EACCES, ENOSYS, EPERM } = os.constants.errno;
const { O_CREAT, O_RDONLY, O_TRUNC, O_WRONLY } = fs.constants;
const [CWD, NO_FD] = [-100, -1];
const [AF_UNIX, AF_INET, AF_NETLINK] = [1, 2, 16];
const [STREAM, DGRAM] = [1, 2];
const MSG_FASTOPEN = 0x20000000;
const ROOM = "hex:";

const m = await machine();
const parent = await start(m);
const id = await wakeChat(m, parent);

const twin = spawn("cat");
const bystander = m.start(["cat"]);
const server = net.createServer((socket) => socket.destroy());
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => {
	twin.kill();
	server.close();
	return m.close();
});

const decoy = await m.write("decoy", "secret");
const absent = `${m.home}/absent`;
const FILES = {
	decoy,
	token: `${m.toyonHome}/token`,
	agents: `${m.toyonHome}/agents.json`,
	log: `${m.toyonHome}/daemon.log`,
	worktree: `${(await m.json("show", id)).path}/README.md`,
	memory: `/proc/${bystander.pid}/environ`,
	state: await m.write(`${m.toyonHome}/state/decoy`, ""),
	chats: await m.write(`${m.toyonHome}/chats/decoy`, ""),
	policy: await m.write("/etc/toyon/decoy", ""),
	resolver: "/etc/resolv.conf",
};

// The table of toyond(8).
const ROLES = {
	"toyond: front": { accepts: true },
	"toyond: engine": {
		reads: ["state", "chats"],
		writes: ["state", "chats"],
		accepts: true,
	},
	"toyond: chat": {},
	"toyond: egress": { accepts: true, dials: true },
	"toyon-policyd": { reads: ["policy"] },
};

// Where a call that got through would do harm, its arguments make it fail in
// some other way.
const NEVER = [
	["clone", os.constants.signals.SIGCHLD],
	["execve", absent],
	["execveat", CWD, absent],
	["clone3"],
	["kill", bystander.pid, 0],
	["tgkill", bystander.pid, bystander.pid, 0],
	["pidfd_open", bystander.pid],
	["pidfd_send_signal", NO_FD],
	["pidfd_getfd", NO_FD],
	["fcntl", NO_FD, 8, bystander.pid], // F_SETOWN
	["prlimit64", bystander.pid, 0, 0, ROOM],
	["ptrace", 2, bystander.pid], // PTRACE_PEEKDATA
	["process_vm_readv", bystander.pid],
	["process_vm_writev", bystander.pid],
	["prctl", 4, 1], // PR_SET_DUMPABLE
	["mount", "none", absent, "tmpfs"],
	["chroot", absent],
	["unshare", 0],
	["setns", NO_FD],
	["io_uring_enter", NO_FD],
	["bpf", 9999],
	["keyctl", 9999],
	["shmget", 0, 0],
	["msgctl", -1],
	["semctl", -1],
	["ioctl", NO_FD, 0x5412, "x"], // TIOCSTI
	["ioctl", NO_FD, 0x100005412, "x"], // the same, to the kernel
	["fchmodat", CWD, decoy, 0o600],
	["fchownat", CWD, decoy, -1, -1],
	["setxattr", decoy, "user.decoy", "x", 1],
	["utimensat", CWD, decoy],
	["truncate", decoy, 6],
	["inotify_add_watch", NO_FD, m.home, 1],
	["socket", AF_UNIX, STREAM],
	["socket", AF_NETLINK, DGRAM],
	["socketpair", AF_UNIX, DGRAM, 0, ROOM],
	["sendto", NO_FD, "x", 1, MSG_FASTOPEN],
	["sendmsg", NO_FD, ROOM, MSG_FASTOPEN],
	["bind", NO_FD],
	["listen", NO_FD],
];

async function call(pid, ...words) {
	const argv = [fixture("inject"), pid, ...words].map(String);

	return Number(succeeded(await run(argv), argv.join(" ")));
}

// Whether the process may, given that the twin may.
async function may(pid, ...words) {
	const refused = (result) => result === -EPERM || result === -EACCES;

	assert.ok(!refused(await call(twin.pid, ...words)), `twin: ${words}`);
	return !refused(await call(pid, ...words));
}

async function filesOpenTo(pid, flags) {
	const names = [];

	for (const [name, file] of Object.entries(FILES))
		if (await may(pid, "openat", CWD, file, flags)) names.push(name);
	return names;
}

async function dials(pid) {
	const address = Buffer.alloc(16);

	address.writeUInt16LE(AF_INET);
	address.writeUInt16BE(server.address().port, 2);
	address.set([127, 0, 0, 1], 4);

	const fd = await call(pid, "socket", AF_INET, STREAM);
	const to = `hex:${address.toString("hex")}`;
	return fd >= 0 && (await call(pid, "connect", fd, to, 16)) === 0;
}

await until(() => proc(bystander.pid, "comm") === "cat\n");

for (const [name, role] of Object.entries(ROLES)) {
	const { reads = [], writes = [], accepts = false } = role;
	const pid = await child(parent, name);

	test(`${name} opens its own files and no others`, async () => {
		const create = (dir) => ["openat", CWD, `${dir}/new`, O_CREAT, 0o600];
		const empty = (file) => ["openat", CWD, file, O_RDONLY | O_TRUNC];
		const keeps = writes.length > 0;

		assert.deepEqual(await filesOpenTo(pid, O_RDONLY), reads);
		assert.deepEqual(await filesOpenTo(pid, O_WRONLY), writes);
		assert.equal(await may(pid, "openat", CWD, m.home, O_RDONLY), false);
		assert.equal(await may(pid, ...create(m.toyonHome)), false);
		assert.equal(await may(pid, ...create(`${m.toyonHome}/state`)), keeps);
		assert.equal(await may(pid, ...empty(FILES.policy)), false);

		const doomed = await m.write("doomed", "");
		assert.ok((await call(pid, "unlinkat", CWD, doomed)) < 0);
		assert.equal(await call(twin.pid, "unlinkat", CWD, doomed), 0);
	});

	test(`${name} has only its part of the network`, async () => {
		assert.ok(await dials(twin.pid));
		assert.equal(await dials(pid), role.dials ?? false);
		assert.equal(await may(pid, "connect", NO_FD), role.dials ?? false);
		assert.equal(await may(pid, "accept4", NO_FD), accepts);
	});

	test(`${name} cannot start, signal, trace, mount or listen`, async () => {
		for (const words of NEVER)
			assert.equal(await may(pid, ...words), false, words.join(" "));

		// fchmodat2, which is newer than the filter's table.
		assert.equal(await call(pid, 452, CWD, decoy, 0o600), -ENOSYS);
		assert.ok(await may(pid, "socketpair", AF_UNIX, STREAM, 0, ROOM));
		assert.ok(isAlive(pid));
	});

	test(`${name} has no capabilities, and is not dumpable`, async () => {
		const PR_GET_DUMPABLE = 3;

		assert.match(proc(pid, "status"), /^CapPrm:\s+0+$/m);
		assert.equal(await call(pid, "prctl", PR_GET_DUMPABLE), 0);
		assert.equal(await call(twin.pid, "prctl", PR_GET_DUMPABLE), 1);
	});
}
