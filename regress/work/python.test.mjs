// pip and uv, against the index that the home names.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { conda, copy, desk, needs, SECRET } from "./desk.mjs";
import { mirror, zip } from "./mirror.mjs";

const WHEEL = "greet-1.0-py3-none-any.whl";
const uv = `${conda}/bin/uv`;
const index = await mirror("pypi.mirror.test", { tls: true });
const url = `https://user:${SECRET}@${index.host}/simple`;

index.files.set("/simple/greet/", `<a href="/${WHEEL}">${WHEEL}</a>`).set(
	`/${WHEEL}`,
	await zip(".", {
		"greet.py": 'def main(): print("greetings")\n',
		"greet-1.0.dist-info/METADATA":
			"Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n",
		"greet-1.0.dist-info/WHEEL":
			"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"greet-1.0.dist-info/entry_points.txt":
			"[console_scripts]\ngreet = greet:main\n",
		"greet-1.0.dist-info/RECORD": "",
	}),
);

const { inside, leaks } = await desk(async (m) => {
	const bundle = await m.write("corp/pip.pem", index.authority);

	await m.write(
		".config/pip/pip.conf",
		`[global]\nindex-url = ${url}\ncert = ${bundle}\n`,
	);
	await m.write(
		".config/uv/uv.toml",
		`index = [\n  { url = "${url}", default = true },\n]\n`,
	);
	fs.rmSync("/etc/pip.conf", { force: true });
	await m.write("/etc/pip.conf", `[global]\nindex-url = ${url}\n`);
	await m.write(".pypirc", `[pypi]\npassword = ${SECRET}\n`);
	m.env.SSL_CERT_FILE = await m.write("corp/all.pem", index.authority);
	m.env.UV_EXTRA_INDEX_URL = url;
	m.env.CURL_CA_BUNDLE = await m.write(
		"corp/identity.pem",
		`${index.authority}-----BEGIN PRIVATE KEY-----\n${SECRET}\n`,
	);

	if (fs.existsSync(uv)) await copy(conda, `${m.home}/conda`);
	m.env.PATH = `${m.home}/conda/bin:${m.env.PATH}`;
});

test("pip installs into a venv from the mirror", async () => {
	const said = await inside(`unset CURL_CA_BUNDLE; python3 -m venv .venv
		.venv/bin/pip install greet >&2; .venv/bin/greet`);

	assert.equal(said, "greetings");
});

test(
	"uv, from conda in the home, runs a project and installs a tool",
	needs(uv),
	async () => {
		const said = await inside(`uv init -q --bare app; cd app; uv add greet
		uv run greet; uv tool install greet; cd /; greet`);

		assert.equal(said, "greetings\ngreetings");
	},
);

test("no password comes in, nor a bundle that holds a key", async () => {
	assert.equal(await inside("ls ~/corp"), "all.pem\npip.pem");
	assert.equal(await inside("echo $UV_EXTRA_INDEX_URL"), `${index.url}/simple`);
	assert.equal(
		await inside("cat /etc/pip.conf"),
		`[global]\nindex-url = ${index.url}/simple`,
	);
	assert.equal(await leaks(), "");
});
