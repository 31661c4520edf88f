// C, Rust and Go, against the registries that the home names.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { run } from "../lib/machine.mjs";
import { desk, needs, SECRET } from "./desk.mjs";
import { mirror, tarball, zip } from "./mirror.mjs";

const MODULE = "example.test/greet";
const crates = await mirror("crates.mirror.test");
const modules = await mirror("go.mirror.test");

const manifest = (name) =>
	`[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;

async function publishCrate() {
	const bytes = await tarball("greet-1.0.0", {
		"Cargo.toml": manifest("greet"),
		"src/lib.rs": 'pub fn greet() { println!("from Rust") }',
		"src/main.rs": "fn main() { greet::greet() }",
	});
	const cksum = createHash("sha256").update(bytes).digest("hex");
	const entry = { name: "greet", vers: "1.0.0", deps: [], features: {}, cksum };

	crates.files
		.set("/config.json", JSON.stringify({ dl: `${crates.url}/crates` }))
		.set("/gr/ee/greet", JSON.stringify(entry))
		.set("/crates/greet/1.0.0/download", bytes);
}

async function publishModule() {
	const mod = `module ${MODULE}\n`;
	const files = {
		"go.mod": mod,
		"greet.go": 'package greet\nfunc Greet() { println("from Go") }',
		"gogreet/main.go": `package main\nimport "${MODULE}"\nfunc main() { greet.Greet() }`,
	};

	modules.files
		.set(`/${MODULE}/@v/list`, "v1.0.0\n")
		.set(`/${MODULE}/@v/v1.0.0.info`, '{"Version": "v1.0.0"}')
		.set(`/${MODULE}/@v/v1.0.0.mod`, mod)
		.set(`/${MODULE}/@v/v1.0.0.zip`, await zip(`${MODULE}@v1.0.0`, files));
}

// Registries served as plain files came with cargo 1.68.
async function needsCargo() {
	const { stdout } = await run(["sh", "-c", "cargo --version"]);
	const minor = Number(/^cargo 1\.(\d+)/.exec(stdout)?.[1]);

	return { skip: !(minor >= 68) && "cargo 1.68 or later is not installed" };
}

await publishCrate();
await publishModule();
const withCargo = await needsCargo();

const { m, repo, inside, leaks } = await desk(
	async (m) => {
		await m.write(
			".cargo/config.toml",
			`source.crates-io.replace-with = "corp"
[registries]
corp = { index = "sparse+${crates.url}/", token = "${SECRET}" }
`,
		);
		await m.write(".cargo/bin/installed", "");
		await m.write(".cargo/credentials.toml", `[registry]\ntoken = "${SECRET}"`);
		await m.write(
			".config/go/env",
			`GOPROXY=http://user:${SECRET}@${modules.host},off\nGOSUMDB=off\n`,
		);
	},
	{
		"c/Makefile": "greet: greet.o\n",
		"c/greet.c": '#include <stdio.h>\nint main(void) { puts("from C"); }\n',
		"rust/Cargo.toml": `${manifest("app")}[dependencies]\ngreet = "1"\n`,
		"rust/src/main.rs": "fn main() { greet::greet() }",
		"go/go.mod": "module app\ngo 1.19\n",
		"go/main.go": `package main\nimport "${MODULE}"\nfunc main() { greet.Greet() }`,
	},
);

test("make and the C compiler build a program", async () => {
	assert.equal(await inside("make -s -C c; c/greet"), "from C");
});

test(
	"cargo builds with a crate from the mirror, and installs one",
	withCargo,
	async () => {
		assert.equal(await inside("cd rust; cargo run"), "from Rust");
		assert.equal(await inside("cargo install greet; greet"), "from Rust");
	},
);

test(
	"cargo's downloads serve the project's next worktree",
	withCargo,
	async () => {
		const worktree = (await m.worktree(repo)).id;

		await inside("cd rust; cargo fetch");
		await inside("cd rust; cargo fetch --offline", { worktree });
	},
);

test(
	"go builds with a module from the mirror, and installs one",
	needs("/usr/bin/go"),
	async () => {
		const install = `go install ${MODULE}/gogreet@v1.0.0`;

		assert.equal(await inside("cd go; go mod tidy; go run . 2>&1"), "from Go");
		assert.equal(await inside(`${install}; gogreet 2>&1`), "from Go");
	},
);

test("cargo's programs are seen, but no credentials", async () => {
	assert.equal(await inside("ls ~/.cargo/bin"), "installed");
	assert.equal(await leaks(), "");
});
