// Package registries for the tests of ordinary work: servers of fixed files, on
// an address that is not loopback, under names that only the test knows.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import os from "node:os";
import path from "node:path";
import { run, succeeded } from "../lib/machine.mjs";

const ADDRESS = "192.0.2.80";

const ok = async (argv, options) =>
	succeeded(await run(argv, options), argv.join(" "));

const scratch = () => fs.mkdtempSync(path.join(os.tmpdir(), "mirror"));

// A new authority, and a certificate from it for the name.
async function certify(name) {
	const cwd = scratch();
	const make = (who, ...more) =>
		ok(
			`openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${who} -keyout ${who}.key -out ${who}.pem`
				.split(" ")
				.concat(more),
			{ cwd },
		);
	const read = (file) => fs.readFileSync(path.join(cwd, file), "utf8");

	await make("ca");
	await make(
		name,
		...["-CA", "ca.pem", "-CAkey", "ca.key"],
		...["-addext", `subjectAltName=DNS:${name}`],
		...["-addext", "basicConstraints=CA:FALSE"],
	);
	return {
		authority: read("ca.pem"),
		key: read(`${name}.key`),
		cert: read(`${name}.pem`),
	};
}

function typeOf(route) {
	if (route.endsWith("/")) return "text/html";
	return path.extname(route) ? "application/octet-stream" : "application/json";
}

// Serves the map `files`, by path, and lists what was asked for in `requests`.
// With tls, `authority` is the certificate that a client has to trust.
export async function mirror(name, { tls } = {}) {
	const { authority, ...identity } = tls ? await certify(name) : {};
	const files = new Map();
	const requests = [];
	const server = (tls ? https : http).createServer(identity, (asked, reply) => {
		const route = decodeURIComponent(asked.url);

		requests.push({ route, authorization: asked.headers.authorization });
		reply.writeHead(files.has(route) ? 200 : 404, {
			"content-type": typeOf(route),
			"content-length": Buffer.byteLength(files.get(route) ?? ""),
			connection: "close",
		});
		reply.end(files.get(route));
	});

	await ok(["ip", "address", "replace", `${ADDRESS}/32`, "dev", "lo"]);
	fs.appendFileSync("/etc/hosts", `${ADDRESS} ${name}\n`);
	await once(server.listen(0, ADDRESS).unref(), "listening");

	const host = `${name}:${server.address().port}`;
	const url = `${tls ? "https" : "http"}://${host}`;
	return { host, url, authority, files, requests };
}

async function archive(command, folder, files) {
	const cwd = scratch();

	for (const [name, text] of Object.entries(files)) {
		const file = path.join(cwd, "in", folder, name);

		fs.mkdirSync(path.dirname(file), { recursive: true });
		fs.writeFileSync(file, text, { mode: 0o755 });
	}
	const names = Object.keys(files).map((name) => path.join(folder, name));
	await ok([...command, "../out", ...names], { cwd: `${cwd}/in` });
	return fs.readFileSync(`${cwd}/out`);
}

const ZIP = `import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as out:
    for name in sys.argv[2:]: out.write(name)`;

export const tarball = (folder, files) =>
	archive(["tar", "-czf"], folder, files);

export const zip = (folder, files) =>
	archive(["python3", "-c", ZIP], folder, files);
