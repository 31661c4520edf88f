// Running a program on a terminal of the test's own, made by script(1).

import { once } from "node:events";
import { until } from "./process.mjs";

export const quoted = (argv) =>
	argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

// The command is an argument vector, or a line for the shell.
export function onTerminal(m, command, options) {
	const line = Array.isArray(command) ? `exec ${quoted(command)}` : command;
	const child = m.start(["script", "-qec", line, "/dev/null"], options);
	let screen = "";

	child.stdout.setEncoding("utf8").on("data", (text) => {
		screen += text;
	});
	return {
		type: (keys) => child.stdin.write(keys),
		shows: (pattern) => until(() => screen.match(pattern), `${pattern}`),
		ended: once(child, "close").then(([code]) => ({ code, screen })),
	};
}
