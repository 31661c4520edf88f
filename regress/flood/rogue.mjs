// An ACP agent with no manners and no SDK, so that it can write as fast as it is
// read.  A message names one of ACTS, and then the numbers that it takes.

import fs from "node:fs";
import readline from "node:readline";

const MB = 1 << 20;
const sessionId = "rogue";

function write(bytes, fd = 1) {
	const buffer = Buffer.from(bytes);

	for (let at = 0; at < buffer.length; ) at += fs.writeSync(fd, buffer, at);
}

const line = (fields) => `${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`;
const update = (sessionUpdate, fields) =>
	line({
		method: "session/update",
		params: { sessionId, update: { sessionUpdate, ...fields } },
	});
const piece = (text) =>
	update("agent_message_chunk", { content: { type: "text", text } });
const call = (n, fields) =>
	update("tool_call", { toolCallId: `c${n}`, title: `Call ${n}`, ...fields });
const output = (text) => [{ type: "content", content: { type: "text", text } }];
const request = (id) =>
	line({
		id,
		method: "session/request_permission",
		params: {
			sessionId,
			toolCall: { toolCallId: `r${id}`, kind: "execute", title: `run ${id}` },
			options: [{ optionId: "yes", name: "Yes", kind: "allow_once" }],
		},
	});
const objects = (count) => `[${"{},".repeat(count)}0]`;

function repeat(count, make, fd) {
	let batch = "";

	for (let n = 0; n < count; n++) {
		batch += make(n);
		if (batch.length < 65536 && n < count - 1) continue;
		write(batch, fd);
		batch = "";
	}
}

// Reads nothing, and so sees no cancel.
const freeze = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0);

const ACTS = {
	hello: () => write(piece("Hello.")),
	pieces(count, size = 10) {
		const text = piece("word ".repeat(size / 5));

		repeat(count, () => text);
	},
	calls: (count) =>
		repeat(count, (n) =>
			call(n, { kind: "execute", status: "completed", content: output("ok") }),
		),
	unfinished: (count) =>
		repeat(count, (n) => call(n, { status: "in_progress" })),
	result(size) {
		const text = `${"r".repeat(63)}\n`.repeat(size / 64);
		const content = output(text);

		write(call(0, { status: "completed", content, rawOutput: text }));
	},
	// As Codex tells of a command's output.
	deltas(count) {
		const _meta = { terminal_output_delta: { data: "a line of output\n" } };

		write(call(0, { kind: "execute" }));
		repeat(count, () =>
			update("tool_call_update", { toolCallId: "c0", _meta }),
		);
	},
	requests: (count) => repeat(count, request),
	asks(count) {
		repeat(count, request);
		freeze();
	},
	withdrawals: (count) =>
		repeat(
			count,
			(requestId) =>
				request(requestId) +
				line({ method: "$/cancel_request", params: { requestId } }),
		),
	offers: (count) =>
		repeat(count, (n) =>
			update("available_commands_update", {
				availableCommands: [{ name: `c${n}`, description: "" }],
			}),
		),
	errors: (megabytes) => repeat(megabytes, () => "e".repeat(MB), 2),
	line: (megabytes) => repeat(megabytes, () => "x".repeat(MB)),
	values: (count) =>
		write(call(0, { rawInput: 0 }).replace(":0", `:${objects(count)}`)),
	// Each call is within every bound, and none ever ends.
	hoard: (count) =>
		repeat(count, (n) =>
			call(n, { rawInput: 0 }).replace(":0", `:${objects(200_000)}`),
		),
	// Each reply repeats the id.
	deaf(megabytes) {
		repeat(megabytes, () => line({ id: "i".repeat(MB), method: "nothing" }));
		freeze();
	},
	half() {
		write(piece("Stalling.") + piece("never").slice(0, 50));
		freeze();
	},
	garbled: () => write(Buffer.from(piece("a\xff\xc0b\xed\xa0"), "latin1")),
	// Tells how many bytes of pictures it was sent.
	pictures: () => write(piece(String(pictured))),
};

let pictured = 0;

const REQUESTS = {
	initialize: () => ({
		protocolVersion: 1,
		agentCapabilities: { promptCapabilities: { image: true } },
	}),
	"session/new": () => ({ sessionId }),
	"session/prompt"({ prompt }) {
		const [name, ...numbers] = prompt.at(-1).text.split(" ");

		pictured = 0;
		for (const { data = "" } of prompt)
			pictured += Buffer.byteLength(data, "base64");
		ACTS[name]?.(...numbers.map(Number));
		return { stopReason: "end_turn" };
	},
};

for await (const text of readline.createInterface(process.stdin)) {
	const { id, method, params } = JSON.parse(text);

	if (method in REQUESTS) write(line({ id, result: REQUESTS[method](params) }));
}
