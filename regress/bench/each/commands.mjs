// Each command of toyonctl, and git's own way to do the same.

import { once } from "node:events";
import { timed, toyonctl } from "../measure.mjs";
import { EDITED } from "./cases.mjs";

const STAGE = "git add -A";
const OWN = "/worktrees/:worktree";

// In a line, ID is the worktree and REPO the project.
const words = (s, line) =>
	line.split(" ").map((word) => ({ ID: s.id, REPO: s.repo })[word] ?? word);

const command = (line, more) => ({
	name: `toyonctl ${line.replace(/ (ID|REPO)/g, "")}`,
	times: [`toyonctl ${line.split(" ")[0]}`],
	run: (s) =>
		timed(s.m, [toyonctl, ...words(s, line)], { input: more?.input ?? "" }),
	...more,
});

// What cannot be done twice is timed once, and stands for its operation too.
function deed(line, operation, more) {
	const work = command(line, { once: true, ...more });

	return { ...work, times: [...work.times, operation] };
}

const stateOf = async (s) => (await s.m.json("show", s.id)).state;

export async function raiseCard(s) {
	await s.m.ok("mode", s.id, "ask");
	await s.turn({ run: "true" });
	s.card = (await s.m.json("cards", s.id))[0].id;
}

export async function endTurn(s) {
	await s.m.ok("wait", s.id);
	await s.m.ok("mode", s.id, "auto");
}

async function forward(s) {
	const child = s.m.spawn(["forward", s.id, "3000", "13000"]);

	await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
	child.kill();
}

// The field case: the user looks as soon as the agent has finished.
export const TURN = [
	{
		name: "toyonctl changes, from the end of a turn",
		needed: true,
		once: true,
		async run(s) {
			await s.turn({ run: s.edit });
			await s.m.ok("changes", s.id);

			const now = Date.now();
			const tail = await s.api("GET", "chat?tail=2000");
			const ends = tail.match(/^.*"type":"turn_end".*$/gm);

			return now - Date.parse(JSON.parse(ends.at(-1)).time);
		},
		gitBefore: (s) => s.sh(s.edit),
		git: `${STAGE}; git diff --cached --numstat`,
	},
	{
		name: "toyonctl send and wait, a turn of one line",
		times: ["toyonctl send", `POST ${OWN}/messages`],
		run: (s) => s.turn(),
	},
];

export const READING = [
	...["version", "help", "status", "logs", "projects", "ls", "ls --all"]
		.concat("show ID", "wait ID", "cards", "agents", "model ID", "commands ID")
		.concat("walls ID", "checkpoints ID", "compare ID", "comments ID", "remote")
		.concat("complete -- show ", "exec ID -- true", "shell ID ls", "ps ID")
		.concat("chat ID", "chat ID --json", "cat ID README.md", "doctor")
		.concat("open --no-browser REPO", "setup ID", "settings REPO")
		.map((line) => command(line)),
	command("search absent"),
	command("changes ID", { git: `${STAGE}; git diff --cached --numstat` }),
	command("diff ID", { git: `${STAGE}; git diff --cached` }),
	command("files ID", { git: "git ls-files -co --exclude-standard" }),
	command("grep ID absent", { git: "! git grep --untracked -iF absent" }),
	command("grep ID const", { git: "git grep --untracked -iF const | head" }),
	{ name: "toyonctl forward", times: ["toyonctl forward"], run: forward },
];

export const CHANGING = [
	deed("save ID notes.txt", `PUT ${OWN}/file`, { input: "A note\n" }),
	deed(`comment ID README.md:1 Why?`, `POST ${OWN}/comments`),
	deed("comments ID send", `POST ${OWN}/comments/send`, {
		before: (s) => s.m.ok("comment", s.id, `${EDITED}:1`, "And this?"),
		after: endTurn,
	}),
	deed("allow --worktree ID host example.test", "POST /rules"),
	deed("revoke --worktree ID host example.test", "DELETE /rules", {
		before: (s) => s.m.ok("allow", "--worktree", s.id, "host", "example.test"),
	}),
	deed("mode ID ask", `POST ${OWN}/mode`, { after: endTurn }),
	deed("answer", "POST /cards/:card/answer", {
		before: raiseCard,
		run: (s) => timed(s.m, [toyonctl, "answer", s.card, "allow"]),
		after: endTurn,
	}),
	deed("cancel ID", `POST ${OWN}/cancel`, {
		before: raiseCard,
		after: endTurn,
	}),
	deed("check ID", `POST ${OWN}/check`),
	deed("rewind ID", `POST ${OWN}/rewind`, {
		async before(s) {
			s.first = (await s.api("GET", "checkpoints"))[0].name;
		},
		run: (s) => timed(s.m, [toyonctl, "rewind", s.id, s.first]),
		after: (s) => s.m.ok("rewind", s.id, "undo"),
		git: "git stash -qu",
		gitAfter: (s) => s.sh("git stash pop -q"),
	}),
	deed("commit ID -m Work", `POST ${OWN}/commit`, {
		git: `${STAGE}; git commit -qm Work`,
	}),
	command("log ID", { git: "git log --oneline main.." }),
	deed("sync ID", `POST ${OWN}/sync`, {
		before: (s) => s.moveBase(),
		git: "git merge -q --no-edit main",
	}),
	deed("land ID --yes", `POST ${OWN}/land`),
	deed("sleep ID", `POST ${OWN}/sleep`),
	command("exec ID -- true", { name: "toyonctl exec, asleep", once: true }),
	deed("new --project REPO", "POST /worktrees", {
		name: "toyonctl new, after the base has moved",
		before: (s) => s.moveBase(),
		after: (s) => s.rest(),
		git: "git worktree add -q --detach ../second",
	}),
	deed("new --project REPO", "POST /worktrees", {
		name: "toyonctl new, from the spare",
		after: (s) => s.rest(),
	}),
	deed("archive ID", `POST ${OWN}/archive`),
	deed("restore ID", `POST ${OWN}/restore`, {
		before: async (s) =>
			(await stateOf(s)) === "archived" || s.m.ok("archive", s.id),
	}),
	deed("rm ID", `DELETE ${OWN}`, {
		before: (s) => s.m.ctl(["land", s.id, "--yes"]),
		gitBefore: (s) => s.sh(`${STAGE}; git commit -q --allow-empty -m Rest`),
		git: "git worktree remove .",
	}),
	command("pair", { before: (s) => s.m.ok("remote", "toyon.example.test") }),
	deed("remote off", "PUT /remote"),
	deed("login claude --key", "POST /agents/:agent/key", { input: "made-up\n" }),
	deed("logout claude", "DELETE /agents/:agent/login"),
	deed("token replace", "POST /token"),
	command("restart"),
	command("stop", { once: true }),
	command("start", { once: true }),
	deed("close REPO", "DELETE /projects"),
];
