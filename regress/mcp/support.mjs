// Reaching Toyon's tools as a scripted agent does.

import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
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
