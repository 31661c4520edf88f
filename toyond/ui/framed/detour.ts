// Sending the page's calls of localhost to its own worktree, unless the port is
// allowed as the machine's.  front/detour.h has the other half.

import { leaveAlone } from "./refresh";
import { ownPort } from "./toyon";

const LOCAL = /^(http|ws):\/\/(localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0):\d/;

const { open } = XMLHttpRequest.prototype;
const served = new Set<string>();

const markFor = (port: string): string => `toyon-port=${port}-${ownPort}`;

// It must block: a WebSocket takes its address as it is made.
function isOurs(port: string): boolean {
	if (served.has(port)) return true;

	const probe = new XMLHttpRequest();
	try {
		open.call(probe, "GET", `${origin}/.toyon/port?${markFor(port)}`, false);
		probe.send();
	} catch {
		return false;
	}
	if (probe.responseText === "yes") served.add(port);
	return probe.responseText !== "no";
}

function detour(address: unknown): string | undefined {
	if (!LOCAL.test(String(address)) || !URL.canParse(String(address))) return;

	const { protocol, port, pathname, search } = new URL(String(address));
	if (port === "" || !isOurs(port)) return;

	const here = protocol === "ws:" ? origin.replace("http", "ws") : origin;
	return `${here}${pathname}${search}${search ? "&" : "?"}${markFor(port)}`;
}

// A body that is passed on as a stream would need HTTP/2.
async function moved(request: Request, url: string): Promise<Request> {
	const { method, headers, credentials, cache, redirect, signal } = request;
	const body = /^(GET|HEAD)$/.test(method) ? null : await request.blob();

	return new Request(url, {
		...{ method, headers, credentials, cache, redirect, signal },
		body,
	});
}

function detourFetch(): void {
	const original = fetch;

	window.fetch = (asked, options) => {
		const url = detour(asked instanceof Request ? asked.url : asked);

		if (url === undefined || !(asked instanceof Request))
			return original(url ?? asked, options);
		return moved(new Request(asked, options), url).then(original);
	};
}

function detoured<T extends new (url: string) => object>(type: T): T {
	return new Proxy(type, {
		construct(target, [url, ...rest], heir) {
			leaveAlone();
			return Reflect.construct(target, [detour(url) ?? url, ...rest], heir);
		},
	});
}

export function detourLocalCalls(): void {
	detourFetch();
	window.WebSocket = detoured(WebSocket);
	window.EventSource = detoured(EventSource);
	XMLHttpRequest.prototype.open = new Proxy(open, {
		apply: (target, self, [method, url, ...rest]) =>
			Reflect.apply(target, self, [method, detour(url) ?? url, ...rest]),
	});
}
