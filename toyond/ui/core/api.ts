// Requests to the daemon.

import { remembered } from "./remember";

export const ROOT = "/api/v1";
export const token = remembered<string | null>("token", null);

export type Query = Record<string, string | number | boolean | undefined>;

export class ApiError extends Error {
	// The status is 0 if the daemon did not answer.
	constructor(
		readonly status: number,
		message: string,
	) {
		super(message);
	}
}

const OUTDATED =
	"Toyon has stopped, or has been upgraded since this page was opened. Reload the page.";

// The daemon's errors are written to follow "toyonctl: ".
export function explain(error: unknown): string {
	const text = error instanceof Error ? error.message : String(error);

	// Each browser has its own words for a part of the page that did not load.
	if (error instanceof TypeError && /import(ed|ing a) module/i.test(text))
		return OUTDATED;
	return text.replace(/^(?!toyonctl|git )[a-z]+ /, (word) =>
		word.replace(/./, (first) => first.toUpperCase()),
	);
}

export function address(path: string, query: Query = {}): string {
	const given = Object.entries(query)
		.filter(([, value]) => value !== undefined && value !== false)
		.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);

	return given.length > 0 ? `${path}?${given.join("&")}` : path;
}

// For what is not JSON.  Throws an ApiError unless it succeeded.
export async function request(
	method: string,
	path: string,
	body?: BodyInit,
): Promise<Response> {
	const sent = token.peek();
	const reply = await fetch(ROOT + path, {
		method,
		body,
		headers: sent === null ? {} : { authorization: `Bearer ${sent}` },
	}).catch(() => {
		throw new ApiError(0, "Toyon does not answer. Run toyonctl start.");
	});
	if (reply.ok) return reply;

	if (reply.status === 401 && token.peek() === sent) token.value = null;
	const { error } = await reply
		.json()
		.catch(() => ({ error: `Toyon does not answer (${reply.status}).` }));
	throw new ApiError(reply.status, error);
}

async function send<T>(method: string, path: string, args: object): Promise<T> {
	return (await request(method, path, JSON.stringify(args))).json();
}

export const api = {
	get: async <T>(path: string, query?: Query): Promise<T> =>
		(await request("GET", address(path, query))).json(),
	post: <T>(path: string, args: object = {}) => send<T>("POST", path, args),
	put: <T>(path: string, args: object) => send<T>("PUT", path, args),
	delete: <T>(path: string, args: object = {}) => send<T>("DELETE", path, args),
};
