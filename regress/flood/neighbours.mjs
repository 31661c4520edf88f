// What misbehaves inside a worktree: node neighbours.mjs NAME [ARGUMENT]

import dgram from "node:dgram";
import { once } from "node:events";
import net from "node:net";

const [name, argument] = process.argv.slice(2);
const ignore = () => {};
const dial = (port, host) => net.connect(port, host).on("error", ignore);
const closed = (socket) => new Promise((done) => socket.on("close", done));

async function inParallel(count, attempt) {
	const lane = async () => {
		while (count > 0) await attempt(count--);
	};

	await Promise.all(Array.from({ length: 40 }, lane));
}

const NEIGHBOURS = {
	// Answers /endless without end, and reads no further in any other request.
	server() {
		const block = Buffer.alloc(1 << 16, "x");

		net
			.createServer((client) =>
				client.on("error", ignore).once("data", (head) => {
					const pour = () => {
						while (client.write(block));
					};

					client.pause();
					if (!head.includes("/endless")) return;
					client.on("drain", pour).write("HTTP/1.1 200 OK\r\n\r\n");
					pour();
				}),
			)
			.listen({ port: process.env.PORT, backlog: 2000 });
		process.stdout.write("a line of the log\n".repeat(2_000_000));
		console.log("the log's end");
	},

	// Says so once they are all open, and is silent on them until its input ends.
	async slow() {
		for (let n = 0; n < 1000; n++) {
			const socket = dial(argument, "127.0.0.1");

			await new Promise((done) => socket.on("connect", done).on("close", done));
		}
		console.log("open");
		process.stdin.resume().on("end", process.exit);
	},

	async names() {
		const socket = dgram.createSocket("udp4");

		for (let n = 0; n < 20_000; n++) {
			const label = `n${n}`.padEnd(8, "x");
			const question = `\0\x01\x01\0\0\x01\0\0\0\0\0\0\x08${label}\x04test\0\0\x01\0\x01`;

			await new Promise((sent) => socket.send(question, 53, argument, sent));
		}
		await once(socket, "message");
		socket.close();
	},

	refused: () => inParallel(2000, (n) => closed(dial(2000 + n, "192.0.2.1"))),

	mcp: () =>
		inParallel(2000, () =>
			closed(
				dial(argument, "127.0.0.1")
					.resume()
					.end(
						`POST /mcp HTTP/1.1\r\nHost: localhost:${argument}\r\n` +
							"Authorization: Bearer none\r\nConnection: close\r\n" +
							`Content-Length: 20000\r\n\r\n${"x".repeat(20_000)}`,
					),
			),
		),
};

await NEIGHBOURS[name]();
