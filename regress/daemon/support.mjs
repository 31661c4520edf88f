// What the daemon's tests share: its processes, and HTTP as bare bytes.

import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { bin, until } from "../lib/machine.mjs";

export const toyond = `${bin}/toyond`;

// As ps shows them.  A chat is there only while it is awake.
export const CHILDREN = [
	"toyon-policyd",
	"toyon-sandboxd",
	"toyond: egress",
	"toyond: engine",
	"toyond: front",
];

// A file of /proc, or "" if the process has gone.  The private ones of a
// confined process belong to root, so to read them make the machine with `root`.
export function proc(pid, file) {
	try {
		return fs.readFileSync(`/proc/${pid}/${file}`, "utf8");
	} catch (error) {
		if (error.code === "ENOENT" || error.code === "ESRCH") return "";
		throw error;
	}
}

export const isAlive = (pid) => /^State:\s+[^ZX\s]/m.test(proc(pid, "status"));

export const nameOf = (pid) => proc(pid, "cmdline").split("\0")[0];

export const childrenOf = (pid) =>
	proc(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

export const family = (pid) => [pid, ...childrenOf(pid).flatMap(family)];

// Waits for a child of that name, other than the one given.
export const child = (parent, name, other) =>
	until(
		() => childrenOf(parent).find((p) => p !== other && nameOf(p) === name),
		name,
	);

// Starts the daemon, and returns its first process.
export async function start(m) {
	await m.ok("start");
	return (await m.json("status")).pid;
}

// A connection on which `heard` grows, and `closed` gives all of it.
export async function dial(m, options) {
	const socket = net.connect({ host: "127.0.0.1", port: m.port, ...options });
	const line = { socket, heard: "" };

	await once(socket, "connect");
	socket.setEncoding("latin1").on("error", () => {});
	socket.on("data", (text) => {
		line.heard += text;
	});
	line.closed = new Promise((resolve) =>
		socket.on("close", () => resolve(line.heard)),
	);
	return line;
}

// Sends the text, and returns all that comes until the daemon closes.
export async function raw(m, text, options) {
	const { socket, closed } = await dial(m, options);

	socket.write(text);
	return closed;
}

export const statuses = (text) =>
	[...text.matchAll(/HTTP\/1\.1 (\d{3}) /g)].map((match) => Number(match[1]));

export const head = (first, ...fields) =>
	[`${first} HTTP/1.1`, ...fields, "", ""].join("\r\n");

// Adds a custom agent, "mute", that starts and never says a word.
export const addMuteAgent = (m) =>
	m.write(
		`${m.toyonHome}/agents.json`,
		JSON.stringify({ mute: { name: "Mute", command: "sleep", args: ["1d"] } }),
	);

// Makes a worktree whose chat stays awake, its agent running.  Returns its id.
export async function wakeChat(m, parent) {
	await addMuteAgent(m);
	const { id } = await m.worktree(await m.repo(), "--agent", "mute", "hello");

	await until(() => family(parent).some((pid) => /sleep$/.test(nameOf(pid))));
	return id;
}
