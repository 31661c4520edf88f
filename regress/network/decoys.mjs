// Servers that stand for the machine's services and for the Internet, all in
// the test's own network, and the means to try them from a sandbox.

import { spawn } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { createInterface } from "node:readline";
import { finished, run, succeeded, until } from "../lib/machine.mjs";

const TYPE_A = 1;

export async function ip(words, prefix = []) {
	succeeded(await run([...prefix, "ip", ...words.split(" ")]), `ip ${words}`);
}

async function listening(server, port, host) {
	server.seen = 0;
	server.on("connection", (socket) => {
		server.seen++;
		socket.on("error", () => {}).unref();
	});
	await once(server.listen(port, host).unref(), "listening");
	return server;
}

// A TCP server.  Its `seen` counts the connections that it got.
export function serve(port, host, onConnection) {
	const server = net.createServer({ allowHalfOpen: true }, onConnection);

	return listening(server, port, host);
}

export const greeter = (port, host, text) =>
	serve(port, host, (socket) => socket.end(text));

export function website(port, host, text) {
	const server = http.createServer((_, reply) => reply.end(text));

	return listening(server, port, host);
}

// Another machine at the end of a cable, where each port says "afar".
export async function remote(addresses, ports) {
	const script = `
		for (const port of ${JSON.stringify(ports)})
			net.createServer((s) => s.on("error", () => {}).end("afar")).listen(port);
		setImmediate(() => console.log("ready"));
		process.stdin.on("end", () => process.exit()).resume();`;
	const child = spawn("unshare", ["--net", process.execPath, "-e", script]);
	const there = ["nsenter", `--net=/proc/${child.pid}/ns/net`];

	await once(child.stdout, "data");
	await ip(`link add near type veth peer name far netns ${child.pid}`);
	await ip("address add 10.9.0.1/32 dev near");
	await ip("link set near up");
	await ip("link set far up", there);
	for (const address of addresses) {
		await ip(`address add ${address}/32 dev far`, there);
		await ip(`route add ${address} dev near`);
	}
	await ip("route add default dev far", there);
	return child;
}

function answer(query, zone, asked) {
	const labels = [];
	let at = 12;

	for (; query[at] !== 0; at += query[at] + 1)
		labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
	const name = labels.join(".").toLowerCase();
	const found = query.readUInt16BE(at + 1) === TYPE_A ? (zone[name] ?? []) : [];
	const records = found.map((address) =>
		Buffer.from([192, 12, 0, 1, 0, 1, 0, 0, 0, 9, 0, 4, ...address.split(".")]),
	);
	const head = [129, name in zone ? 128 : 131, 0, 1, 0, found.length];

	asked.push(name);
	return Buffer.concat([
		query.subarray(0, 2),
		Buffer.from([...head, 0, 0, 0, 0]),
		query.subarray(12, at + 5),
		...records,
	]);
}

// A name server for { name: [address] }.  Returns the names that it is asked.
export async function resolver(zone, host = "127.0.0.1") {
	const socket = dgram.createSocket("udp4");
	const asked = [];

	socket.on("message", (query, from) =>
		socket.send(answer(query, zone, asked), from.port, from.address),
	);
	await once(socket.bind(53, host).unref(), "listening");
	return asked;
}

// Starts Node in a worktree's sandbox; `line()` gives the next that it prints.
export function inside(m, id, script) {
	const child = m.spawn(["exec", id, "--", "node", "-e", script]);
	const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

	child.line = async () => (await lines.next()).value;
	return child;
}

// Source for such a script: what a server says, or the code of the error.
export const HEAR = `
	const hear = (target) => new Promise((resolve) => {
		const [, host, port] = target.match(/^\\[?(.*?)\\]?:(\\d+)$/);
		let said = "";
		net.connect({ host, port, autoSelectFamily: true })
			.on("data", (data) => { said += data; })
			.on("error", (error) => resolve(error.code))
			.on("end", () => resolve(said));
	});`;

// What such a script prints in all.
export async function evaluate(m, id, script) {
	const child = m.spawn(["exec", id, "--", "node", "-e", HEAR + script]);

	return succeeded(await finished(child), "the script");
}

// Connects to each HOST:PORT in turn, from inside.
export async function hear(m, id, ...targets) {
	const script = `(async () => {
		for (const target of ${JSON.stringify(targets)})
			console.log(await hear(target));
	})()`;

	return (await evaluate(m, id, script)).split("\n").join(" ");
}

export async function refusals(m, id, target) {
	return (await m.events(id)).filter(
		(event) =>
			event.type === "refusal" &&
			event.what === "network" &&
			event.target === target,
	);
}

// Waits for the transcript's row about HOST:PORT, and gives its reason.
export async function reasonFor(m, id, target) {
	const row = await until(
		async () => (await refusals(m, id, target))[0],
		`a refusal of ${target}`,
	);

	return row.reason;
}

export async function allow(m, id, ...rules) {
	for (const rule of rules) await m.ok("allow", "--worktree", id, "host", rule);
}
