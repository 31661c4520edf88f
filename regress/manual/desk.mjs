// A reader of the manual: a machine, and a shell on a terminal to type into.

import assert from "node:assert/strict";
import fs from "node:fs";
import { bin, machine, root } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";

const FIXTURES = `${root}/regress/fixtures`;

const node = (file) =>
	`echo "$*" >>"$HOME/${file}.calls"
	exec "${process.execPath}" "${FIXTURES}/${file}.mjs" "$@"`;

const STAND_INS = {
	flyctl: node("flyctl"),
	tailscale: node("tailscale"),
	systemctl: `exec sh "${FIXTURES}/systemctl.sh" "$@"`,
	docker: `echo "$*" >>"$HOME/docker.calls"`,

	// It gives no rights.  With no PATH, Caddy cannot add its authority to those
	// that the system trusts.
	sudo: `program=$(command -v "$1") && shift
	case $program in */caddy) PATH=/nowhere ;; esac
	SUDO_USER=$USER exec "$program" "$@"`,
};

// It is on the default port, as the pages assume.
export async function desk(t, { env, ...options } = {}) {
	const m = await machine(t, {
		env: { TOYON_PORT: null, USER: "ann", ...env },
		...options,
	});

	for (const [name, text] of Object.entries(STAND_INS))
		await m.write(`bin/${name}`, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
	m.env.PATH = `${m.home}/bin:${m.env.PATH}`;
	m.read = (file) => fs.readFileSync(`${m.home}/${file}`, "utf8");
	m.calls = (name) => m.read(`${name}.calls`).trim().split("\n");
	return m;
}

// Where an example has prompts, a line with none is what the command prints.
export function commandsIn(example) {
	const lines = example.split(/(?<![\\|])\n/).filter(Boolean);
	const commands = [];

	for (const line of lines)
		if (/^[$#] /.test(line) || !/^[$#] /.test(example))
			commands.push({ line: line.replace(/^[$#] /, ""), prints: [] });
		else commands.at(-1).prints.push(line);
	return commands;
}

// Types each command, and fails unless it succeeds and prints what is shown.
// `meanwhile` has what the user does during a command that holds those words.
export async function follow(m, example, { meanwhile = {}, ...options } = {}) {
	const shell = "PS1='<\\#:$?>' PS2= exec bash --norc --noediting -o pipefail";
	const screen = onTerminal(m, shell, {
		env: { PATH: `${bin}:${m.env.PATH}`, SHELL: "/bin/bash" },
		...options,
	});
	let count = 0;
	let interrupted = false;
	const interrupt = () => {
		interrupted = true;
		screen.type("\x03");
	};

	for (const { line, prints } of commandsIn(example)) {
		await screen.shows(`<${++count}:\\d+>`);
		interrupted = false;
		screen.type(`${line}\n`);
		for (const [words, act] of Object.entries(meanwhile))
			if (line.includes(words)) await act({ ...screen, interrupt });

		const [, output, status] = await screen.shows(
			`<${count}:\\d+>([^]*?)<${count + 1}:(\\d+)>`,
		);
		assert.ok(status === "0" || (interrupted && status === "130"), output);
		for (const shown of prints)
			assert.ok(output.includes(shown.replace(/\.\.\.$/, "")), output);
	}
	screen.type("exit 0\n");
	return (await screen.ended).screen;
}
