// Deploying to Fly, through a stand-in for flyctl.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { bin, machine, root, run, succeeded } from "../lib/machine.mjs";
import { onTerminal } from "../lib/terminal.mjs";

const SECRET = "made-up # key $HOME";
const POLICY = "/etc/toyon/policy.json";
const LINK = "https://shop.fly.dev/#ticket=made-up";

const m = await machine(null, {
	root: true,
	env: { FLY_REGION: "ams", MY_KEY: SECRET, OTHER_KEY: "not asked for" },
});
const plainPath = m.env.PATH;

after(() => m.close());
m.env.PATH = `${m.home}/bin:${plainPath}`;
await m.write(
	"bin/flyctl",
	`#!/bin/sh\nexec "${process.execPath}" "${root}/regress/fixtures/flyctl.mjs" "$@"\n`,
	{ mode: 0o755 },
);

const fly = () => JSON.parse(fs.readFileSync(`${m.home}/fly.json`, "utf8"));
const set = (account) =>
	m.write("fly.json", JSON.stringify({ apps: [], ...account, calls: [] }));
const deploy = (...args) => m.ctl(["deploy", "fly", ...args]);
const up = () => deploy("up", "shop", "--secrets", "MY_KEY");

function refused({ code, stdout, stderr }, why) {
	assert.match(stderr, why);
	assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
}

await set({});
const first = await up();
const { apps, calls } = fly();

test("up makes an app with a volume, and prints only a link to sign in", () => {
	const [app] = apps;

	assert.equal(succeeded(first, "up"), LINK);
	assert.deepEqual(app.volumes, [
		{ name: "toyon_data", region: "ams", attached_machine_id: "1234abcd" },
	]);
	assert.equal(app.memory, "2048");
	assert.deepEqual(app.ips, [{ Type: "shared_v4" }, { Type: "v6" }]);
	assert.deepEqual(app.context, ["Dockerfile", "entry.sh", "source.tar.gz"]);
});

test("secrets go by standard input, and only those asked for", async () => {
	assert.deepEqual(apps[0].secrets, {
		TOYON_GIT_NAME: "Test User",
		TOYON_GIT_EMAIL: "user@example.test",
		MY_KEY: SECRET,
	});
	for (const secret of [SECRET, await m.token()])
		assert.ok(!JSON.stringify([calls, apps[0].toml, first]).includes(secret));
});

test("fly.toml lets in one name, by https, for Toyon and its previews", async () => {
	const script = "print(json.dumps(tomllib.loads(sys.stdin.read())))";
	const parsed = await run(
		["/usr/bin/python3", "-c", `import json, sys, tomllib; ${script}`],
		{ input: apps[0].toml },
	);
	const { app, env, services } = JSON.parse(succeeded(parsed, "tomllib"));

	assert.deepEqual([app, env], ["shop", { TOYON_REMOTE: "shop.fly.dev" }]);
	assert.deepEqual(services[0].ports, [
		{ port: 80, handlers: ["http"], force_https: true },
		{ port: 443, handlers: ["tls", "http"] },
		{ start_port: 10001, end_port: 10008, handlers: ["tls", "http"] },
	]);
});

test("after a failure at any step, up goes on, and makes nothing twice", async () => {
	const steps = new Set(
		calls.map(([a, b]) => (a === "deploy" ? a : `${a} ${b}`)),
	);

	await set({});
	for (const fails of steps) {
		await set({ ...fly(), fails, late: true });
		refused(await up(), new RegExp(`${fails} went wrong\ntoyonctl: cannot `));
	}
	assert.equal(succeeded(await up(), "up"), LINK);
	assert.deepEqual(fly().apps, apps);
});

test("an upgrade keeps the size that the user gave the machine", async () => {
	await set({ apps: [{ ...apps[0], memory: "8192" }] });
	assert.deepEqual(await m.json("deploy", "fly", "up", "shop"), {
		name: "shop",
		url: "https://shop.fly.dev",
		link: LINK,
	});
	assert.equal(fly().apps[0].memory, "8192");
});

test("url gives a link, but only to the app itself", async () => {
	await set({ apps });
	assert.equal(await m.ok("deploy", "fly", "url", "shop"), LINK);
	refused(await deploy("url", "other"), /other is not deployed/);

	await set({ apps, link: "https://shop.fly.dev.example.test/" });
	refused(await deploy("url", "shop"), /gave no link/);
});

test("each other failure says what to do", async () => {
	const up = (options, ...more) =>
		m.ctl(["deploy", "fly", "up", "shop", ...more], options);

	await set({ fails: "apps list" });
	refused(await up(), /flyctl auth login/);
	refused(await deploy("up", "taken"), /give another/);
	refused(await deploy("up", "No/Name"), /small letters and digits/);
	refused(await up({ env: { PATH: plainPath } }), /needs flyctl/);
	refused(await up({}, "--secrets", "UNSET"), /UNSET is not set/);
	refused(await up({ env: { K: "a\nB=c" } }, "--secrets=K"), /a line break/);
	assert.deepEqual(fly().apps, []);
	assert.doesNotMatch((await up({}, "--secrets=K=hush")).stderr, /hush/);

	refused(await up({ env: { FLY_REGION: null } }), /FLY_REGION picks/);
	await set({ garbled: true });
	refused(await up(), /not a list/);
	await set({ apps, wallsFail: true });
	refused(await up(), /FAIL {2}landlock\n.*cannot prove the walls/);
});

test("an app of the user's that is not Toyon is left alone", async () => {
	const blog = { ...apps[0], volumes: [] };

	await set({ apps: [blog] });
	refused(await up(), /is not Toyon's/);
	refused(await deploy("destroy", "shop", "--yes"), /is not Toyon's/);
	assert.deepEqual(fly().apps, [blog]);
});

test("destroy asks first", async () => {
	const answer = async (keys) => {
		const argv = [`${bin}/toyonctl`, "deploy", "fly", "destroy", "shop"];
		const terminal = onTerminal(m, argv);

		await terminal.shows(/not been pushed[^?]*Destroy it\?/);
		terminal.type(keys);
		return (await terminal.ended).code;
	};

	await set({ apps, fails: "apps destroy" });
	refused(await deploy("destroy", "shop"), /add --yes/);
	assert.equal(await answer("\n"), 1);
	refused(await deploy("destroy", "shop", "-y"), /cannot destroy the app/);
	assert.equal(fly().apps.length, 1);

	assert.equal(await answer("y\n"), 0);
	assert.deepEqual(fly().apps, []);
	refused(await deploy("destroy", "shop"), /you have no app shop/);
});

test("the daemon refuses if the policy does, and Fly hears nothing", async (t) => {
	const ask = () => m.api("POST", "/deploy", { body: { name: "shop" } });

	assert.equal((await ask()).status, 200);
	fs.writeFileSync(POLICY, '{"deploy": false}', { mode: 0o644 });
	t.after(() => fs.rmSync(POLICY));

	await set({ apps });
	assert.equal((await ask()).status, 403);
	for (const verb of ["up", "url", "destroy"])
		refused(await deploy(verb, "shop", "-y"), new RegExp(POLICY));
	assert.deepEqual(fly().calls, []);
});
