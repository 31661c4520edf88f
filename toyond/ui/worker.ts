// The service worker.  It keeps no copy of anything: it says what to do when
// the daemon is not running, and follows a click on a notification.

// The types of workers clash with those of pages, so here are the few needed.
interface Lasting extends Event {
	waitUntil(work: Promise<unknown>): void;
}

interface Page {
	focus(): Promise<unknown>;
	postMessage(link: string): void;
}

declare const self: {
	oninstall(event: Lasting): void;
	onfetch(event: {
		request: Request;
		respondWith(r: Promise<Response>): void;
	}): void;
	onnotificationclick(event: Lasting & { notification: Notification }): void;
	skipWaiting(): Promise<void>;
	clients: {
		matchAll(options: { includeUncontrolled: true }): Promise<Page[]>;
		openWindow(url: string): Promise<unknown>;
	};
};

const STOPPED = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="3"><title>Toyon</title>
<main style="margin:30vh 24px;font:14px/1.5 system-ui;text-align:center">
<h1 style="font-size:16px">Toyon does not answer</h1>
<p>Run <code>toyonctl start</code> on its machine. This page will then go on.</main>`;

function stopped(): Response {
	return new Response(STOPPED, {
		status: 503,
		headers: { "content-type": "text/html" },
	});
}

async function show(link: string): Promise<void> {
	const [page] = await self.clients.matchAll({ includeUncontrolled: true });

	page?.postMessage(link);
	await (page ? page.focus() : self.clients.openWindow(`/${link}`));
}

self.oninstall = (event) => event.waitUntil(self.skipWaiting());

self.onfetch = (event) => {
	if (event.request.mode === "navigate")
		event.respondWith(fetch(event.request).catch(stopped));
};

self.onnotificationclick = (event) => {
	event.notification.close();
	event.waitUntil(show(event.notification.data));
};

export {};
