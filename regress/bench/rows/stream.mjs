// From an agent's mouth to a tab's WebSocket, with 100 speaking and with one.

import assert from "node:assert/strict";
import path from "node:path";
import { setAgent } from "../../lib/agents.mjs";
import { fixture, until } from "../../lib/machine.mjs";
import { connect } from "../../lib/socket.mjs";
import { alternate, report, withMachines } from "../measure.mjs";

const AGENTS = 100;
const PIECES = 300;
const EVERY_US = 20_000;

// Each turn begins with a checkpoint, which is to be over before any speaks.
const WAIT_US_EACH = 100_000;

const now = () => (performance.timeOrigin + performance.now()) * 1000;

// Its pieces are parsed only afterwards, so that the tab adds little delay.
async function listen(m, socket, id) {
	const { body } = await m.api("GET", `/worktrees/${id}/chat`);
	const offset = Buffer.byteLength(body);
	const stream = socket.open(`/worktrees/${id}/chat`, { offset });
	const times = [];

	stream.on("change", (piece) => piece && times.push(now()));
	return { id, stream, times };
}

function delaysOf({ stream, times }, start) {
	const heard = [];
	let rest = "";

	stream.pieces.forEach((piece, i) => {
		const lines = (rest + piece).split("\n");

		rest = lines.pop();
		for (const [, n, said] of lines.join().matchAll(/<(\d+) (\d+)>/g)) {
			assert.equal(Number(n), heard.length, "a piece was lost or doubled");
			assert.ok(n > 0 || said - start < 1e6, "the machine is too busy");
			heard.push((times[i] - said) / 1000);
		}
	});
	assert.equal(heard.length, PIECES, "pieces were lost");
	return heard;
}

async function slowest(m, ids) {
	const socket = await connect(null, m);
	const events = socket.open("/events");
	const chats = await Promise.all(ids.map((id) => listen(m, socket, id)));
	const start = Math.round(now()) + 1e6 + ids.length * WAIT_US_EACH;
	const last = `<${PIECES - 1} `;

	for (const [i, id] of ids.entries()) {
		const own = start + Math.round((i * EVERY_US) / ids.length);

		await m.ok("send", id, `${own} ${PIECES} ${EVERY_US}`);
	}
	for (const id of ids) await m.ok("wait", id);
	await until(() => chats.every(({ stream }) => stream.text.includes(last)));
	assert.ok(!events.over);
	socket.close();

	const delays = chats.flatMap((chat) => delaysOf(chat, start));
	return delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)];
}

await withMachines(async (m) => {
	const command = fixture("chatterbox");
	const repo = await m.repo();
	const ids = [];

	await setAgent(m, "chatterbox", {
		name: "Chatterbox",
		command,
		read: [path.dirname(command)],
	});
	while (ids.length < AGENTS)
		ids.push(
			await m.ok("new", "--project", repo, "--agent", "chatterbox", "0 0 0"),
		);
	for (const id of ids) await m.ok("wait", id);

	report({
		work: `output to a tab, ${AGENTS} agents, p99`,
		unit: "ms",
		peer: "one agent",
		target: { within: 3 },
		...(await alternate({
			ours: () => slowest(m, ids),
			theirs: () => slowest(m, ids.slice(0, 1)),
		})),
	});
});
