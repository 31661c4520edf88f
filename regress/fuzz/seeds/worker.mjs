// Scripts for dispatcher.c and door.c.  In them a bar stands for a tab.

const lines = (...all) => `${all.flat().join("\n").replaceAll("|", "\t")}\n`;
const opened = (kind) => [`engine open ${kind}`, `${kind} READY 0|u0`];

export const dispatcher = [
	lines(opened(0), "0 IDLE 0|u0", "0 IDLE 0|u1", "engine open 0", "0 exits"),
	lines(opened(0), opened(1), "1 READY 0|u0", "1 DONE 0|u0", "engine stop"),
	lines("engine open 1", "1 exits bwrap: namespace: not permitted"),
	lines("engine open 0", "0 IDLE 0|u0", "0 exits", "0 hangs up"),
	lines(
		"engine job",
		"job JOB_OPEN 0|u3|u0|f",
		"3 READY 0|u0",
		"job PROGRESS 0|shalf",
		"job JOB_HOSTS 0|u1|sa.test",
		"job JOB_STOP_ONE 0|u3",
		"3 exits",
		"job JOB_STOP 0",
		"job DONE 0|u0",
	),
	lines("engine job", "job JOB_OPEN 0|u3|u0|f", "job exits killed"),
];

const streams = (kind) =>
	[0, 1, 2].map((n) => `STREAM 0|u${n}|${kind}one\rtwo `);
const file = (text) => `FILE 0|s|u${text ? 1 : 0}|s${text}`;

export const door = [
	lines("run il", streams("p"), "EXIT 0|u0"),
	lines("run Ioe", streams("f"), "EXIT 0|u137"),
	lines("run O", streams("F"), "EXIT 0|u256"),
	lines("run i", "STREAM 0|u0|d", "FAILED 0|sno"),
	lines("read text", file("old")),
	lines("read raw", file("old")),
	lines("read text", "FILE 0|sit leads out|u0|s"),
	lines("save ", file(""), "~~", file("")),
	lines("callback", "DONE 0|u1|s1024|fHTTP"),
	lines("callback", "DONE 0|u1|s1024|FHTTP"),
];
