// What toyonctl makes of its command line.  None of this needs a daemon.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { bin, machine } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());

const help = await m.ok("help");
const commands = [...help.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, c]) => c);

const wrong = [
	[["lnad"], /did you mean "land"/],
	[["list"], /did you mean "ls"/],
	[["frobnicate"], /toyonctl help lists them/],
	[["help", "frobnicate"], /unknown command/],
	[["--frobnicate"], /no option --frobnicate/],
	[["ls", "--jsno"], /did you mean --json/],
	[["ls", "-z"], /no option -z/],
	[["ls", "--force"], /ls has no option --force/],
	[["ls", "--json=yes"], /--json takes no value/],
	[["ls", "extra"], /unexpected "extra"/],
	[["show"], /show needs ID/],
	[["new", "--project"], /--project needs a value/],
	[["new", "--project", ""], /--project needs a value/],
	[["new", "fix", "it"], /put the text in quotes/],
	[["new", "--variants", "0"], /--variants takes a number from 1/],
	[["new", "--variants=two"], /--variants takes a number/],
	[["logs", "-n", "-1"], /--lines takes a number/],
	[["exec", "abc"], /exec needs ID -- COMMAND/],
	[["exec", "abc", "--"], /exec needs ID -- COMMAND/],
	[["agents", "install"], /install needs an id/],
	[["agents", "remove", "claude"], /unexpected "remove"/],
	[["allow", "port", "80"], /KIND is host, mute/],
	[["allow", "write", ""], /VALUE is empty/],
	[["revoke", "--project=.", "--worktree=a", "env", "X"], /not both/],
];

for (const [args, complaint] of wrong)
	test(`toyonctl ${args.join(" ")} is wrong usage`, async () => {
		const { code, stdout, stderr } = await m.ctl(args);

		assert.match(stderr, complaint);
		assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
		assert.ok(!existsSync(m.toyonHome), "it started the daemon");
	});

test("each command explains itself", async () => {
	assert.ok(commands.includes("land"));
	assert.equal(await m.ok("--help"), help);
	for (const command of commands) {
		const text = await m.ok(command, "--help");

		assert.ok(text.startsWith(`usage: toyonctl ${command} `), text);
		assert.equal(await m.ok("help", command), text);
	}
});

test("--json may come before the command or after it", async () => {
	const { version } = await m.json("version");

	assert.deepEqual(JSON.parse(await m.ok("--json", "version")), { version });
	assert.equal(await m.ok("--version"), `toyon ${version}`);
});

test("status and stop start no daemon", async () => {
	const { code, stderr } = await m.ctl(["status", "--json"]);

	assert.equal(code, 1);
	assert.match(stderr, /not running; toyonctl start/);
	assert.deepEqual(await m.json("stop"), { stopped: false });
	assert.ok(!existsSync(m.toyonHome));
});

test("an id cannot name another operation", async () => {
	const { code, stderr } = await m.ctl(["show", "../status"]);

	assert.equal(code, 1);
	assert.match(stderr, /is not an id; toyonctl ls/);
});

test("output that cannot be written is a failure", async () => {
	const script = `"$0" version >/dev/full`;
	const { code, stderr } = await m.run(["sh", "-c", script, `${bin}/toyonctl`]);

	assert.equal(code, 1);
	assert.match(stderr, /No space left/);
});
