// toyonctl remote --tailscale, with a stand-in for the tailscale program.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { bin, machine, root } from "../lib/machine.mjs";
import { NAME, statusOf } from "./support.mjs";

const TAILNET_NAME = "desk.tail1234.ts.net";
const THEIRS = { Proxy: "http://127.0.0.1:3000" };

const m = await machine(null, { root: true });
after(() => m.close());

await m.write(
	"bin/tailscale",
	`#!/bin/sh\nexec node ${root}/regress/fixtures/tailscale.mjs "$@"\n`,
	{ mode: 0o755 },
);
await m.ok("start");
m.env.PATH = `${m.home}/bin:${m.env.PATH}`;

const serving = (port, Handlers) => ({
	TCP: { [port]: { HTTPS: true } },
	Web: { [`${TAILNET_NAME}:${port}`]: { Handlers } },
});
const UNRELATED = serving(8443, { "/": THEIRS });

const tailnet = (state) =>
	m.write(
		"tailscale.json",
		JSON.stringify({
			backend: "Running",
			name: `${TAILNET_NAME}.`,
			served: UNRELATED,
			...state,
		}),
	);
const served = async () =>
	JSON.parse(await fs.readFile(`${m.home}/tailscale.json`)).served;
const isLetIn = async (name) => (await statusOf(m, `https://${name}/`)) === 200;

test("it serves nine ports, and off undoes just that, even at a second try", async () => {
	await tailnet();
	assert.match(
		await m.ok("remote", "--tailscale"),
		/https:\/\/desk\.tail1234\.ts\.net, with previews on ports/,
	);
	assert.ok(await isLetIn(TAILNET_NAME));

	const during = await served();
	assert.equal(
		Object.keys(during.TCP).join(),
		"443,8443,10001,10002,10003,10004,10005,10006,10007,10008",
	);
	assert.deepEqual(during.Web[`${TAILNET_NAME}:10008`].Handlers, {
		"/": { Proxy: `http://127.0.0.1:${m.port}` },
	});
	await m.ok("remote", "--tailscale");
	assert.deepEqual(await served(), during);

	await tailnet({ served: during, down: true });
	const { code, stderr } = await m.ctl(["remote", "off"]);
	assert.equal(code, 1);
	assert.match(stderr, /is off, but Tailscale still forwards/);
	assert.ok(!(await isLetIn(TAILNET_NAME)));

	await tailnet({ served: during });
	await m.ok("remote", "off");
	assert.deepEqual(await served(), UNRELATED);
	assert.equal((await m.json("remote")).tailscale, null);
});

const FAILURES = [
	["no program", {}, /install Tailscale/, { PATH: "/nowhere" }],
	["no daemon", { down: true }, /see that tailscaled runs/],
	["no JSON", { garbled: true }, /1\.52 or later/],
	["no login", { backend: "NeedsLogin" }, /NeedsLogin.*tailscale up/],
	["no name", { name: "" }, /MagicDNS/],
	["no HTTPS", { noHttps: true }, /not enabled.*turn on HTTPS/s],
	["no permission", { denied: true }, /--operator/],
	["a failure midway", { failsAt: "10002" }, /failed for port 10002/],
	[
		"a port in use",
		{ served: serving(443, { "/other": THEIRS }) },
		/something else on port 443/,
	],
	[
		"a port in use in the foreground",
		{ served: { Foreground: { a: serving(10003, { "/": THEIRS }) } } },
		/something else on port 10003/,
	],
];

for (const [name, state, complaint, { PATH } = {}] of FAILURES)
	test(`with ${name}, it says what to do and leaves all as it was`, async () => {
		await m.ok("remote", NAME);
		await tailnet(state);

		const before = await served();
		const { code, stderr } = await m.run([
			...(PATH ? ["env", `PATH=${PATH}`] : []),
			...[`${bin}/toyonctl`, "remote", "--tailscale"],
		]);

		assert.match(stderr, complaint);
		assert.equal(code, 1);
		assert.deepEqual(await served(), before);
		assert.ok((await isLetIn(NAME)) && !(await isLetIn(TAILNET_NAME)));
	});

test("the policy is heard before Tailscale is changed", async () => {
	await tailnet();
	await fs.writeFile("/etc/toyon/policy.json", '{"remote": "off"}');
	assert.match((await m.ctl(["remote", "--tailscale"])).stderr, /policy\.json/);
	assert.deepEqual(await served(), UNRELATED);
});
