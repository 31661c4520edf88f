// What the tests of remote access share: requests as a reverse proxy passes them on.

import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";

export const NAME = "my-desk.example.test";

const UPGRADE = {
	connection: "Upgrade",
	upgrade: "websocket",
	"sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
	"sec-websocket-version": "13",
};

// A header that is set to undefined is left out.
function begin(m, url, { headers, method }) {
	const { host, pathname, search } = new URL(url);
	const all = {
		host,
		"x-forwarded-for": "192.0.2.7",
		"x-forwarded-proto": "https",
		...headers,
	};

	return http
		.request({
			agent: false,
			host: "127.0.0.1",
			port: m.port,
			method,
			path: pathname + search,
			headers: JSON.parse(JSON.stringify(all)),
		})
		.end();
}

export async function proxied(m, url, headers, method) {
	const [reply] = await once(begin(m, url, { headers, method }), "response");

	return {
		status: reply.statusCode,
		headers: reply.headers,
		text: await readText(reply),
	};
}

export const statusOf = async (...args) => (await proxied(...args)).status;

// A WebSocket, as { reply, closed }, where closed is a promise.
export function upgraded(m, url, headers) {
	return new Promise((resolve, reject) =>
		begin(m, url, { headers: { ...UPGRADE, ...headers } })
			.on("upgrade", (reply, socket) =>
				resolve({
					reply,
					closed: new Promise((ended) =>
						socket
							.on("error", () => {})
							.on("close", ended)
							.resume(),
					),
				}),
			)
			.on("response", ({ statusCode }) => reject(new Error(statusCode))),
	);
}

export const bearer = async (m) => ({
	authorization: `Bearer ${await m.token()}`,
});

// The whole Set-Cookie that Toyon's page gets.
export async function granted(m, name = NAME) {
	const url = `https://${name}/api/v1/previews/cookie`;
	const { headers } = await proxied(m, url, await bearer(m), "POST");

	return headers["set-cookie"][0];
}

export const pass = async (m, name) => (await granted(m, name)).split(";")[0];

// Opens the worktree as the UI does, and gives its preview's remote URL.
export async function opened(m, id) {
	await m.api("POST", `/worktrees/${id}/open`);
	return (await m.api("GET", `/worktrees/${id}`)).body.remotePreview;
}
