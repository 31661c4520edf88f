// The daemon under a service manager, and the files that describe it to one.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { isAlive } from "../daemon/support.mjs";
import {
	bin,
	fixture,
	machine,
	root,
	run,
	succeeded,
	until,
} from "../lib/machine.mjs";

const read = (file) => fs.readFileSync(file, "utf8");

async function managed(t, options) {
	const m = await machine(t, options);

	await m.write(
		"bin/systemctl",
		read(`${root}/regress/fixtures/systemctl.sh`),
		{
			mode: 0o755,
		},
	);
	m.env.PATH = `${m.home}/bin:/usr/bin:/bin`;
	m.unit = `${m.home}/.config/systemd/user/toyond.service`;
	m.starts = () => read(`${m.home}/systemctl.calls`).match(/ start /g).length;
	return m;
}

async function verify(m, ...args) {
	const env = { XDG_RUNTIME_DIR: m.dir };
	const said = await m.run(["systemd-analyze", "verify", "--man=no", ...args], {
		env,
	});

	assert.equal(succeeded(said, "verify") + said.stderr, "");
}

test("once installed, the manager starts the daemon, whoever needs it", async (t) => {
	const m = await managed(t, { env: { ANTHROPIC_API_KEY: "made-up-key" } });

	m.env.TOYON_HOME = `${m.home}/100% "odd" \\ home`;
	m.env.TOYON_SANDBOX_MEMORY = "900";
	const before = await m.json("start");
	assert.match(await m.ok("service", "install"), /not get ANTHROPIC_API_KEY/);
	assert.notEqual((await m.json("status")).pid, before.pid);
	assert.doesNotMatch(read(m.unit), /made-up-key/);
	assert.match(read(m.unit), /"TOYON_SANDBOX_MEMORY=900"/);
	assert.equal(fs.statSync(m.unit).mode & 0o777, 0o600);
	await verify(m, "--user", m.unit);

	assert.match((await m.json("restart")).url, new RegExp(`:${m.port}$`));
	assert.deepEqual(await m.json("stop"), { stopped: true });
	await m.ok("ls");
	assert.equal(m.starts(), 3);

	const env = { TOYON_HOME: `${m.home}/other`, TOYON_PORT: "15000" };
	succeeded(await m.ctl(["start"], { env }), "start");
	const { stderr } = await m.ctl(["service", "install"], { env });
	await m.ctl(["stop"], { env });
	assert.match(stderr, /for another TOYON_HOME/);

	assert.deepEqual(await m.json("service", "remove"), { removed: true });
	assert.equal((await m.ctl(["status"])).code, 1);
	assert.deepEqual(await m.json("service", "remove"), { removed: false });
	await m.ok("start");
	assert.equal(m.starts(), 3);
});

test("a service finds the Node that nvm or mise has as its default now", async (t) => {
	const m = await managed(t);
	const node = (folder, version) =>
		m.write(`${folder}/node`, `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
	const nvm = (version) => `${m.home}/tools/nvm/versions/node/${version}/bin`;
	const found = async () => succeeded(await m.sh(id, "node"), "node");

	await m.write(".bashrc", 'export NVM_DIR="$HOME/tools/nvm"\n');
	for (const version of ["v20.0.0", "v22.0.0", "v24.0.0"])
		await node(nvm(version), version);
	m.env.PATH = `${nvm("v20.0.0")}:${m.env.PATH}`;
	await m.ok("service", "install");

	await m.write("tools/nvm/alias/default", "22\n");
	const { id } = await m.worktree(await m.repo());
	assert.equal(await found(), "v22.0.0");

	fs.rmSync(`${m.home}/tools`, { recursive: true });
	await node(".local/share/mise/shims", "from mise");
	await m.ok("restart");
	assert.equal(await found(), "from mise");

	assert.match(await m.ok("uninstall", "-y"), /the service, /);
	assert.ok(!fs.existsSync(m.unit));
});

test("with no manager to reach, install changes nothing, and remove works", async (t) => {
	const m = await managed(t);
	const { pid } = await m.json("start");
	const noBus = await m.write("no-bus", "");

	assert.match((await m.ctl(["service", "install"])).stderr, /connect to bus/);
	assert.ok(!fs.existsSync(m.unit));
	assert.equal((await m.json("status")).pid, pid);

	fs.rmSync(noBus);
	await m.ok("service", "install");
	await m.write("no-bus", "");
	assert.deepEqual(await m.json("stop"), { stopped: true });
	assert.match((await m.ctl(["start"])).stderr, /toyonctl service remove/);
	await m.ok("service", "remove");
	await m.ok("start");
});

test("a line break cannot add to the unit", async (t) => {
	const m = await managed(t, { env: { LANG: "C\nExecStartPre=/bin/true" } });

	assert.match((await m.ctl(["service", "install"])).stderr, /as in LANG;/);
	assert.ok(!fs.existsSync(m.unit));
});

test("under the system's unit, restart needs no root, and stop says how", async (t) => {
	const m = await managed(t);
	const { username, uid, gid } = os.userInfo();
	const passwd = await m.write(
		"passwd",
		`${username}:x:${uid}:${gid}::${m.home}:/bin/sh\n`,
	);
	const { pid } = await m.json("start");
	const said = async (...args) => (await m.ctl(args)).stderr;

	succeeded(await run(["mount", "--bind", passwd, "/etc/passwd"]), "mount");
	t.after(() => run(["umount", "/etc/passwd"]));
	fs.mkdirSync("/run/systemd/system", { recursive: true });
	await m.write(`/run/systemd/units/invocation:toyond@${username}.service`, "");
	await m.write("system-state", "activating\n");

	try {
		assert.match(await said("stop"), /sudo systemctl stop toyond@/);
		assert.match(await said("service", "install"), /system service/);
		assert.match(await said("uninstall", "-y"), /system service/);

		const restarted = m.json("restart");
		await until(() => !isAlive(pid), "the old daemon to end");
		const next = m.start([`${bin}/toyond`, "-d"]);
		assert.equal((await restarted).pid, next.pid);
		assert.notEqual(next.pid, pid);

		next.kill();
		await until(() => next.exitCode === 0, "an exit that is no failure");
		await m.write("system-state", "inactive\n");
		assert.match(await said("ls"), /sudo systemctl start toyond@/);
	} finally {
		fs.rmSync("/run/systemd", { recursive: true });
	}
});

test("the units that make install writes pass systemd-analyze verify", async (t) => {
	const m = await machine(t);
	const units = `${m.home}/a prefix/lib/systemd`;
	const make = ["make", "-C", root, "install", `PREFIX=${m.home}/a prefix`];

	succeeded(await m.run(make), "make");
	await verify(m, "--user", `${units}/user/toyond.service`);
	await verify(m, `${units}/system/toyond@ann.service`);
});

test("launchd's agent is a property list that says the same", async () => {
	const argv = [fixture("launchd_agent"), "/R&D", "TOYON_HOME=/a <b>=c"];
	const script = "print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
	const parsed = await run(
		["/usr/bin/python3", "-c", `import json, plistlib, sys; ${script}`],
		{ input: succeeded(await run(argv), "launchd_agent") },
	);

	assert.deepEqual(JSON.parse(succeeded(parsed, "plistlib")), {
		Label: "dev.toyon.toyond",
		ProgramArguments: ["/R&D/bin/toyond", "-d"],
		RunAtLoad: true,
		KeepAlive: { SuccessfulExit: false },
		ProcessType: "Interactive",
		EnvironmentVariables: { TOYON_HOME: "/a <b>=c" },
	});
});
