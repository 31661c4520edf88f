// At a terminal, exec gives the command one of its own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bin, machine, until } from "../lib/machine.mjs";
import { onTerminal, quoted } from "../lib/terminal.mjs";

const m = await machine();
after(() => m.close());

const { id } = await m.worktree(await m.repo());
const inside = (script) =>
	quoted([`${bin}/toyonctl`, "exec", id, "--", "sh", "-c", script]);

test("the command controls a terminal like ours, but not ours", async () => {
	const device = "stat -Lc %d:%i /dev/stdin";
	const { code, screen } = await onTerminal(
		m,
		`stty rows 31 cols 97; ${device}; ` +
			inside(`${device}; stty size </dev/tty; echo $TERM; exit 3`),
		{ env: { TERM: "vt220" } },
	).ended;
	const [outer, inner, ...rest] = screen.trim().split("\r\n");

	assert.equal(code, 3);
	assert.notEqual(inner, outer);
	assert.deepEqual(rest, ["31 97", "vt220"]);
});

test("with either stream redirected there is no terminal", async () => {
	const ask = inside("test -t 0 || test -t 1 || echo pipes");
	const { screen } = await onTerminal(m, `${ask} | cat; ${ask} <&-`).ended;

	assert.equal(screen, "pipes\r\npipes\r\n");
});

test("keys go to the command, and our modes come back", async () => {
	const script = 'echo ready; read line; echo "got $line"; exec sleep 600';
	const terminal = onTerminal(
		m,
		`stty -g; ${inside(script)}; echo "code $?"; stty -g`,
	);

	await terminal.shows(/ready/);
	terminal.type("né\x7fo\r");
	await terminal.shows(/got no\r/);
	terminal.type("\x03");
	const lines = (await terminal.ended).screen.trim().split("\r\n");
	assert.match(lines.at(-2), /code 130$/);
	assert.equal(lines.at(-1), lines[0]);
});

test("a change of size reaches the command", async () => {
	const script = "trap 'stty size; exit' WINCH; sleep 600 & echo ready; wait";
	const terminal = onTerminal(m, `tty; ${inside(script)}`);
	const [, device] = await terminal.shows(/^(\S+)\s+ready/);

	await m.run(["stty", "-F", device, "rows", "44"]);
	assert.match((await terminal.ended).screen, /^44 \d+/m);
});

test("none of the last output is lost", async () => {
	const { screen } = await onTerminal(m, inside("seq 20000")).ended;

	assert.equal(screen.trim().split("\r\n").length, 20000);
});

test("Control-Z suspends a command that has no terminal", async () => {
	const terminal = onTerminal(m, ["sh", "-i"], { env: { PS1: "> " } });
	const state = async (pid) =>
		(await m.sh(id, `cut -d' ' -f3 /proc/${pid}/stat`)).stdout.trim();

	terminal.type(`${inside("echo pid $$; exec sleep 600")} </dev/null\r`);
	const [, pid] = await terminal.shows(/pid (\d+)\r/);
	terminal.type("\x1a");
	await until(async () => (await state(pid)) === "T");
	await terminal.shows(/Stopped/);
	terminal.type("fg\r");
	await until(async () => (await state(pid)) === "S");
	terminal.type("\x03");
	await until(async () => (await state(pid)) === "");
});
