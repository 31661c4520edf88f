// A user's machine for a test: a fresh home, and a Toyon of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { text as readText } from "node:stream/consumers";
import { bin } from "./paths.mjs";
import { asRoot, finished, run, succeeded, unprivileged } from "./process.mjs";

export * from "./paths.mjs";
export * from "./process.mjs";

const GITCONFIG = "[user]\n\tname = Test User\n\temail = user@example.test\n";
const LOG_LINES = 40;

// The network is this file's own, and the kernel picks no port this low.
let nextPort = 14141;

// An entry set to undefined or null takes a default away.
function merged(...objects) {
	const entries = Object.entries(Object.assign({}, ...objects));

	return Object.fromEntries(
		entries.filter(([, value]) => value !== undefined && value !== null),
	);
}

class Machine {
	#children = new Set();
	#repos = 0;
	#wrap;

	constructor(dir, { env, root }) {
		this.dir = dir;
		this.#wrap = root ? asRoot : unprivileged;

		// A test may change this until the daemon starts.
		this.env = merged(
			{
				HOME: `${dir}/home`,
				LANG: "C.UTF-8",
				PATH: process.env.PATH,
				TOYON_HOME: `${dir}/home/.toyon`,
				TOYON_PORT: String(nextPort++),
				TOYON_PREFETCH: "off",
				TOYON_UPDATES: "off",
			},
			env,
		);
	}

	get home() {
		return this.env.HOME;
	}

	get toyonHome() {
		return this.env.TOYON_HOME ?? `${this.home}/.toyon`;
	}

	get port() {
		return Number(this.env.TOYON_PORT ?? 4141);
	}

	// Starts any program as this machine's user.  It ends with the machine.
	start(argv, { env, cwd = this.dir, ...options } = {}) {
		const [program, ...args] = this.#wrap(argv.map(String));
		const child = spawn(program, args, {
			...options,
			cwd,
			env: merged(this.env, env),
		});

		this.#children.add(child);
		child.on("exit", () => this.#children.delete(child));
		return child;
	}

	// The same, to its end: { code, signal, stdout, stderr }.
	run(argv, { input, ...options } = {}) {
		return finished(this.start(argv, options), input);
	}

	spawn(args, options) {
		return this.start([`${bin}/toyonctl`, ...args], options);
	}

	ctl(args, options) {
		return this.run([`${bin}/toyonctl`, ...args], options);
	}

	async ok(...args) {
		return succeeded(await this.ctl(args), `toyonctl ${args.join(" ")}`);
	}

	async json(...args) {
		return JSON.parse(await this.ok(...args, "--json"));
	}

	async git(dir, ...args) {
		const result = await this.run(["git", "-C", dir, ...args]);

		return succeeded(result, `git ${args.join(" ")}`);
	}

	// A relative path starts at the home.  Returns the whole path.
	async write(file, text, options) {
		const whole = path.resolve(this.home, file);

		await fs.mkdir(path.dirname(whole), { recursive: true });
		await fs.writeFile(whole, text, options);
		return whole;
	}

	// A repository in the home, with one commit.  Scripts are executable.
	async repo({
		name = `project${++this.#repos}`,
		branch = "main",
		files = { "README.md": "hello\n" },
	} = {}) {
		const dir = path.resolve(this.home, name);

		await this.git(this.dir, "init", "-q", "-b", branch, dir);
		for (const [file, text] of Object.entries(files)) {
			const mode = String(text).startsWith("#!") ? 0o755 : 0o644;
			await this.write(path.join(dir, file), text, { mode });
		}
		await this.git(dir, "add", "-A");
		await this.git(dir, "commit", "-q", "--allow-empty", "-m", "Start");
		return dir;
	}

	// Opens the repository and makes a worktree: what `show` says of it.
	async worktree(repo, ...args) {
		await this.ok("open", "--yes", "--no-browser", repo);
		return this.json("show", await this.ok("new", "--project", repo, ...args));
	}

	// Runs a script in the work sandbox, or behind the agent's walls.
	sh(id, script, { agent, ...options } = {}) {
		const exec = agent ? ["exec", "--as-agent"] : ["exec"];

		return this.ctl([...exec, id, "--", "sh", "-c", script], options);
	}

	async events(id) {
		const lines = (await this.ok("chat", id, "--json")).split("\n");

		return lines.filter(Boolean).map((line) => JSON.parse(line));
	}

	async token() {
		return (await fs.readFile(`${this.toyonHome}/token`, "utf8")).trim();
	}

	// Asks the running daemon.  Header names are in lower case.  The reply's
	// body is parsed if it is JSON.
	async api(method, route, { body, headers } = {}) {
		const token = await this.token();
		const request = http.request({
			agent: false,
			host: "127.0.0.1",
			port: this.port,
			method,
			path: `/api/v1${route}`,
		});
		const sent = typeof body === "object" ? JSON.stringify(body) : body;
		const usual = {
			authorization: `Bearer ${token}`,
			"content-length": sent && Buffer.byteLength(sent),
			"content-type": sent && "application/json",
		};

		for (const [name, value] of Object.entries(merged(usual, headers)))
			request.setHeader(name, value);
		const [reply] = await once(request.end(sent), "response");
		const text = await readText(reply);
		const isJson = text && /json(;|$)/.test(reply.headers["content-type"]);

		return {
			status: reply.statusCode,
			headers: reply.headers,
			body: isJson ? JSON.parse(text) : text,
		};
	}

	async close() {
		for (const child of this.#children) child.kill("SIGKILL");
		if (existsSync(this.toyonHome)) await this.ctl(["stop"]);
		await this.#showLog();
		await run(["rm", "-rf", this.dir]);
	}

	// The runner shows this only for a file that failed.
	async #showLog() {
		const file = `${this.toyonHome}/daemon.log`;
		const log = await fs.readFile(file, "utf8").catch(() => "");

		if (log !== "")
			console.error(
				`${file}:\n${log.split("\n").slice(-LOG_LINES).join("\n")}`,
			);
	}
}

// The machine is closed after the test t; without one, call close.  With root
// set, Toyon runs as root even for an ordinary user, and so trusts a policy
// file that the test wrote.
export async function machine(t, options = {}) {
	if (process.env.REGRESS_ISOLATED === undefined)
		throw new Error("run this file with regress/run, which isolates it");

	const dir = await fs.mkdtemp(path.join(os.tmpdir(), "m"));
	const m = new Machine(dir, options);

	await m.write(`${dir}/home/.gitconfig`, GITCONFIG);
	t?.after(() => m.close());
	return m;
}
