// Speaking to Toyon's page, and to no other.

const TEXT_MAX = 2000;

const tag = document.currentScript as HTMLScriptElement;
const { remote, ports = "" } = tag.dataset;
const local = [
	`${location.protocol}//${location.host.replace(/^[^.]*\./, "")}`,
	...["toyon.localhost", "localhost", "127.0.0.1"].flatMap((name) =>
		ports.split(" ").map((port) => new URL(`http://${name}:${port}`).origin),
	),
];
const origins = new Set(remote ? [`https://${remote}`] : local);
const framer = location.ancestorOrigins?.[0];

export const ownPort = tag.dataset.server;
export const isPacked = "packed" in tag.dataset;
export const wasPosted = "posted" in tag.dataset;

// A framework that hydrates the whole document must find only its own nodes.
tag.remove();

export function cut(text: unknown): string {
	return String(text).slice(0, TEXT_MAX);
}

export function tell(type: string, fields?: object): void {
	for (const origin of origins)
		if (framer === undefined || framer === "null" || framer === origin)
			parent.postMessage(
				{ toyon: type, url: location.href, ...fields },
				origin,
			);
}

export function hear<T>(type: string, act: (message: T) => void): void {
	addEventListener("message", ({ source, origin, data }) => {
		if (source === parent && origins.has(origin) && data?.toyon === type)
			act(data);
	});
}
