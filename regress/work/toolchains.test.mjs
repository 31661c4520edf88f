// Toolchains in the home, laid out as their managers do it.  Toyon starts as a
// service would, with none of them on its PATH.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { until } from "../lib/machine.mjs";
import { conda, copy, desk, link, needs, SECRET } from "./desk.mjs";

const mise = `${conda}/bin/mise`;

const script = (m, file, text) =>
	m.write(file, `#!/bin/sh\nset -e\n${text}\n`, { mode: 0o755 });

async function layOutNvm(m) {
	for (const version of ["v9.11.2", "v20.9.0", "v20.10.0", "v22.1.0"])
		await script(
			m,
			`.nvm/versions/node/${version}/bin/which-node`,
			`echo ${version}`,
		);
	await m.write(".nvm/alias/default", "work\n");
	await m.write(".nvm/alias/work", "20\n");
}

// Like pyenv's, this rehash takes a lock among the shims and adds to them.
async function layOutPyenv(m) {
	const root = `${m.home}/.pyenv`;
	const shim = `exec ${root}/versions/$(cat ${root}/version)/bin/$(basename "$0") "$@"`;

	await m.write(".pyenv/version", "3.12.1\n");
	for (const name of ["python", "python3.12"]) {
		await script(m, `.pyenv/shims/${name}`, shim);
		await script(m, `.pyenv/versions/3.12.1/bin/${name}`, `echo ${name}`);
	}
	await script(
		m,
		".pyenv/libexec/pyenv",
		`cd ${root}/shims; cp python .pyenv-shim; mv .pyenv-shim added`,
	);
	link("../libexec/pyenv", `${root}/bin/pyenv`);
}

// This one's folder is a link to another disk.
async function layOutRbenv(m) {
	for (const name of ["ruby", "rake"])
		await script(m, `${m.dir}/disk/rbenv/shims/${name}`, `echo ${name} shim`);
	await m.write(`${m.dir}/disk/rbenv/version`, "3.3.0\n");
	link(`${m.dir}/disk/rbenv`, `${m.home}/.rbenv`);
}

// rustup is moved by its variables, and makes folders in its home as it starts.
async function layOutRustup(m) {
	m.env.RUSTUP_HOME = `${m.home}/rust/rustup`;
	m.env.CARGO_HOME = `${m.home}/rust/cargo`;
	await m.write("rust/rustup/settings.toml", "stable");
	await script(m, "rust/rustup/toolchains/stable/bin/rls", "echo stable");
	await script(
		m,
		"rust/cargo/bin/rustup",
		`cd $RUSTUP_HOME; mkdir -p tmp
		exec toolchains/$(cat settings.toml)/bin/$(basename "$0")`,
	);
	link("rustup", `${m.env.CARGO_HOME}/bin/rls`);
	await m.write("rust/cargo/credentials.toml", SECRET);
}

async function layOutMise(m) {
	const data = `${m.home}/.local/share/mise`;

	await copy(conda, `${m.home}/conda`);
	m.env.PATH += `:${m.home}/conda/bin`;
	for (const version of ["0.12.0", "0.13.0"])
		await script(
			m,
			`${data}/installs/zig/${version}/bin/zig`,
			`echo ${version}`,
		);
	link(`${m.home}/conda/bin/mise`, `${data}/shims/zig`);
	await m.write(
		".config/mise/config.toml",
		`[tools]\nzig = "0.12.0"\n[env]\nAPI_KEY = "${SECRET}"\n`,
	);
}

async function layOutOwnPrograms(m) {
	await copy("/bin/echo", `${m.home}/bin/compiled`);
	await script(m, "bin/deploy", `echo ${SECRET}`);
	await script(m, "work/other/tool", `echo ${SECRET}`);
	link("../work/other/tool", `${m.home}/bin/linked`);
	await script(m, ".local/share/pipx/venvs/tool/bin/tool", "echo from pipx");
	link("../share/pipx/venvs/tool/bin/tool", `${m.home}/.local/bin/tool`);
	await m.write(".local/share/keyrings/login", SECRET);
	m.env.PATH += `:${m.home}/bin:${m.home}:.`;

	// A variable that points too high must not open what lies below.
	m.env.PNPM_HOME = `${m.home}/.local/share`;
}

async function layOutPlaywright(m) {
	const dir = ".cache/ms-playwright";

	await m.write(`${dir}/chromium-1200/INSTALLATION_COMPLETE`, "");
	await m.write(`${dir}/mcp-chrome-profile/Cookies`, SECRET);
}

const { m, id, inside, leaks } = await desk(
	async (m) => {
		await layOutNvm(m);
		await layOutPyenv(m);
		await layOutRbenv(m);
		await layOutRustup(m);
		await layOutOwnPrograms(m);
		await layOutPlaywright(m);
		await m.write(".m2/settings.xml", "<url>https://maven.corp.test/</url>\n");
		await m.write(".gemrc", ":sources:\n- https://rubygems.org/\n");
		if (fs.existsSync(mise)) await layOutMise(m);
	},
	{ "newer/mise.toml": '[tools]\nzig = "0.13.0"\n[env]\nA = "b"\n' },
);

test("nvm's default version is found, for the agent too", async () => {
	assert.equal(await inside("which-node"), "v20.10.0");
	assert.equal(await inside("which-node", { agent: true }), "v20.10.0");
});

test("pyenv's shims run, and a rehash changes only the sandbox's", async () => {
	assert.equal(await inside("python3.12"), "python3.12");
	await inside("pyenv rehash; test -x ~/.pyenv/shims/added");
	assert.ok(!fs.existsSync(`${m.home}/.pyenv/shims/added`));
});

test("a manager whose folder is a link keeps all its shims", async () => {
	assert.equal(await inside("ruby; rake"), "ruby shim\nrake shim");
});

test("rustup is found where its variables say", async () => {
	assert.equal(await inside("rls"), "stable");
});

test(
	"mise's shims follow the user's choice and the project's",
	needs(mise),
	async () => {
		assert.equal(await inside("zig; cd newer; zig"), "0.12.0\n0.13.0");
	},
);

test("a toolchain cannot be changed", async () => {
	const result = await m.sh(id, "echo >>$(command -v which-node)");

	assert.match(result.stderr, /Read-only file system/);
});

test("Playwright's browsers are reused, with room for more", async () => {
	const said = await inside(`cd "$PLAYWRIGHT_BROWSERS_PATH"; mkdir firefox-1
		ls; ls chromium-1200/`);

	assert.equal(said, "chromium-1200\nfirefox-1\nINSTALLATION_COMPLETE");
});

test("installed programs on PATH run; the user's own scripts stay hidden", async () => {
	assert.equal(await inside("compiled yes; tool"), "yes\nfrom pipx");
	for (const name of ["deploy", "linked"])
		assert.equal((await m.sh(id, name)).code, 127, name);
	assert.doesNotMatch(await inside("echo $PATH"), /(^|:)[^/]/);
	assert.equal(await leaks(), "");
});

test("a rule brings the user's own scripts in", async () => {
	await m.ok("allow", "--worktree", id, "read", `${m.home}/bin`);
	assert.equal(await inside("deploy; compiled yes"), `${SECRET}\nyes`);
});

test("a public registry is closed where a private one cannot be carried in", async () => {
	const open = (await m.json("walls", id)).hosts.map(({ host }) => host);

	assert.ok(open.includes("rubygems.org"));
	assert.ok(!open.includes("repo.maven.apache.org"));

	await m.sh(id, "curl -s https://repo.maven.apache.org/");
	const { refused } = await until(async () => {
		const walls = await m.json("walls", id);

		return walls.refused.length > 0 && walls;
	}, "the refusal");
	assert.equal(refused.at(-1).host, "repo.maven.apache.org");
});
