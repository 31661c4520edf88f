// Completion, and the Tab key of each shell.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bin, machine, root } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({ name: "shopfront" });
const { id } = await m.worktree(repo, "--title", "Fix: $(it)");
await m.ok("stop");

const from = `${root}/toyonctl/completions`;
const offered = async (line) =>
	(await m.ok("complete", "--", ...line.split(" ")))
		.split("\n")
		.map((row) => row.split("\t")[0])
		.join(" ");

const cases = {
	unins: "uninstall",
	"--json sho": "show",
	"./": ":files",
	"help lan": "land",
	"land ": id,
	"land -m text ": id,
	"land -m ": "",
	"land --arch": "--archive-rest",
	[`land ${id} `]: "",
	"restore ": "",
	[`mode ${id} a`]: "auto ask",
	[`ps ${id} `]: "logs restart",
	[`exec ${id} -- `]: "",
	[`cat ${id} `]: "",
	"new --mode p": "plan",
	"new --project ": ":files",
	"new --agent ": "",
	"allow --worktree ": id,
	"allow h": "host",
	"allow read ": ":files",
	"deploy fly ": "up url destroy",
	"deploy other ": "",
	"service ": "install remove",
	"frobnicate ": "",
};

test("each place on a line gets what can stand there", async () => {
	for (const [line, words] of Object.entries(cases))
		assert.equal(await offered(line), words, line);
});

test("every command that help lists is offered", async () => {
	const listed = (await m.ok("help")).matchAll(/^ {2}([a-z]+) {2}/gm);

	assert.equal(await offered(""), [...listed].map(([, c]) => c).join(" "));
});

await m.write(".bashrc", `. ${from}/toyonctl.bash; PS1='ready> '`);
await m.write(
	".config/fish/config.fish",
	"set -g fish_autosuggestion_enabled 0",
);
await m.write(".local/share/fish/generated_completions/none", "");
await m.run([
	...[
		"sh",
		"-ec",
		'mkdir "$1" "$2"; ln -s "$0.zsh" "$1/_toyonctl"; cp "$0.fish" "$2"',
	],
	...[
		`${from}/toyonctl`,
		`${m.home}/zsh`,
		`${m.home}/.config/fish/completions`,
	],
]);
await m.write(".zshenv", "skip_global_compinit=1");
await m.write(
	".zshrc",
	"fpath=(~/zsh $fpath); autoload compinit; compinit -u -D; PS1='ready> '",
);

const SHELLS = {
	bash: ["bash"],
	zsh: ["zsh"],
	fish: ["fish", "-C", "function fish_prompt; echo 'ready> '; end"],
};

// Ctrl-A and printf show the line as it was completed, without running it.
for (const [name, argv] of Object.entries(SHELLS))
	test(`Tab in ${name} completes, and starts no daemon`, async () => {
		const terminal = onTerminal(m, argv, {
			cwd: m.home,
			env: { PATH: `${bin}:${m.env.PATH}`, TERM: "xterm" },
		});
		const lines = {
			"checkp\t\t": `checkpoints ${id}`,
			"rm --fo\t": "rm --force",
			"new --project shopf\t": "new --project shopfront",
		};

		await terminal.shows(/ready>/);
		for (const [keys, line] of Object.entries(lines)) {
			terminal.type(`toyonctl ${keys}\x01printf '%s,' \r`);
			await terminal.shows(`toyonctl,${line.replaceAll(" ", ",")}/?,`);
		}
		terminal.type("exit\r");
		await terminal.ended;
		assert.equal((await m.ctl(["status"])).code, 1);
	});

test("agents are offered while the daemon runs", async () => {
	await m.ok("start");
	assert.equal(await offered("login c"), "claude codex");
});
