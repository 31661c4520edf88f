// What the tests of previews share.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { root, until } from "../lib/machine.mjs";

export const packages = `${root}/regress/preview/node_modules`;

// A repository with these settings and files, and with app.mjs.
export const project = (m, settings, files = {}) =>
	m.repo({
		files: {
			"app.mjs": fs.readFileSync(`${root}/regress/preview/app.mjs`, "utf8"),
			"toyon.json": JSON.stringify(settings),
			...files,
		},
	});

// Node does not know that names under .localhost are loopback.
export function begin(url, path = "/", { headers, ...options } = {}) {
	const { host, port } = new URL(url);

	return http.request({
		agent: false,
		host: "127.0.0.1",
		port,
		path,
		headers: { host, ...headers },
		...options,
	});
}

export async function get(url, path, { body, ...options } = {}) {
	const [reply] = await once(begin(url, path, options).end(body), "response");
	const bytes = await buffer(reply);

	return {
		status: reply.statusCode,
		headers: reply.headers,
		bytes,
		text: String(bytes),
	};
}

// What app.mjs says of the request, and of itself.
export const seen = async (...args) => JSON.parse((await get(...args)).text);

// Without starting any.
export const servers = async (m, id) =>
	(await m.api("GET", `/worktrees/${id}/servers`)).body;

export const serverIn = (m, id, name, state) =>
	until(
		async () =>
			(await servers(m, id)).find((s) => s.name === name && s.state === state),
		`${name} to be ${state}`,
	);

// How many processes have this word among their arguments.
export const running = (word) =>
	fs.readdirSync("/proc").filter((pid) => {
		try {
			return fs
				.readFileSync(`/proc/${pid}/cmdline`, "utf8")
				.split("\0")
				.includes(word);
		} catch {
			return false;
		}
	}).length;
