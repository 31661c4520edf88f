// Reaching Toyon's tools as a scripted agent does.

import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { family, proc } from "../daemon/support.mjs";
import { said, script, turn } from "../lib/agents.mjs";

// What the worktree's agent was told of MCP servers.  This starts the agent.
export async function serversOf(m, id) {
	const spelt = said(await turn(m, id, script({ servers: true })));

	return JSON.parse([...spelt].reverse().join(""));
}

export async function bearerOf(m, id) {
	const [{ headers }] = await serversOf(m, id);

	return headers[0].value.replace("Bearer ", "");
}

export const message = (method, params) => ({
	jsonrpc: "2.0",
	id: 7,
	method,
	params,
});

// One request from the machine's loopback.  A body that is JSON is parsed.
export async function ask(m, bearer, body, options = {}) {
	const request = http.request({
		...{ agent: false, host: "127.0.0.1", port: m.port },
		...{ method: "POST", path: "/mcp", ...options },
		headers: {
			...(bearer && { authorization: `Bearer ${bearer}` }),
			...options.headers,
		},
	});
	const sent = typeof body === "object" ? JSON.stringify(body) : body;
	const [reply] = await once(request.end(sent), "response");
	const text = await readText(reply);

	return {
		status: reply.statusCode,
		headers: reply.headers,
		body: text && JSON.parse(text),
	};
}

export async function callTool(m, bearer, name, input) {
	const params = { name, arguments: input };
	const { result } = (await ask(m, bearer, message("tools/call", params))).body;

	return { failed: result.isError, text: result.content[0].text };
}

// Every file that the daemon or an agent could have written, the stand-in home
// included, and every process's arguments and environment.  Make the machine
// with `root`, which may read those.
async function traces(m, id) {
	const grep = "grep -rashE -D skip -o '[0-9a-f]{64,}'";
	const outside = `${grep} --exclude-dir=node_modules ${m.dir}`;
	const inside = `${grep} --exclude-dir=node_modules ~ /tmp /dev/shm`;
	const { pid } = await m.json("status");

	return [
		(await m.run(["sh", "-c", outside])).stdout,
		(await m.sh(id, inside, { agent: true })).stdout,
		...family(pid).flatMap((p) => [proc(p, "cmdline"), proc(p, "environ")]),
	].join("\n");
}

// Tries as a bearer all that looks like one there, and gives those that work.
export async function leakedBearers(m, id) {
	const found = (await traces(m, id)).matchAll(/(?=([0-9a-f]{64}))/g);
	const leaked = [];

	for (const text of new Set([...found].map((match) => match[1])))
		if ((await ask(m, text, message("ping"))).status !== 401) leaked.push(text);
	return leaked;
}
