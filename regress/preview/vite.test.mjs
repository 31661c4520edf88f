// Previews in a real browser, of a real Vite and React app.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { after, test } from "node:test";
import { script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine } from "../lib/machine.mjs";
import { framed, openBrowser, visit, WITH_PACKAGES } from "./browser.mjs";
import { project, seen, servers } from "./support.mjs";

const component = (title) => `import { useState } from "react";

export default function Counter() {
	const [count, setCount] = useState(0);

	return (
		<main>
			<h1>${title}</h1>
			<button onClick={() => setCount(count + 1)}>{count}</button>
		</main>
	);
}
`;

const FILES = {
	".gitignore": "node_modules\n",
	"package.json": JSON.stringify({ type: "module", scripts: { dev: "vite" } }),
	"vite.config.js": `import react from "@vitejs/plugin-react";
		export default { plugins: [react()], server: { port: 5173, strictPort: true } };`,
	"index.html": `<!doctype html><html><head></head><body><div id="root"></div>
		<script type="module" src="/src/main.jsx"></script></body></html>`,
	"src/main.jsx": `import { createRoot } from "react-dom/client";
		import Counter from "./Counter.jsx";
		createRoot(document.getElementById("root")).render(<Counter />);`,
	"src/Counter.jsx": component("Original"),
};

const m = await machine();
const browser = await openBrowser();
const toyon = `http://toyon.localhost:${m.port}`;

after(() => browser.browser().close());
after(() => m.close());
await scriptedAgent(m);

const repo = await project(
	m,
	{ ...WITH_PACKAGES, run: { web: "npm run dev", api: "node app.mjs" } },
	FILES,
);
const all = [];

while (all.length < 3) all.push(await m.worktree(repo, "--agent", "scripted"));
for (const w of all) w.api = (await servers(m, w.id))[1].url;

test("three worktrees on one port each hot-reload their agent's edit", async () => {
	await Promise.all(
		all.map(async (w) => {
			w.page = await visit(browser, "about:blank");
			const connected = w.page.waitForEvent("console", (line) =>
				line.text().includes("[vite] connected"),
			);

			await w.page.goto(w.preview);
			await connected;
			await w.page.click("button");
			await turn(
				m,
				w.id,
				script({ write: `${w.path}/src/Counter.jsx`, text: component(w.id) }),
			);
		}),
	);

	for (const { id, page } of all) {
		await page.getByRole("heading", { name: id }).waitFor();
		assert.equal(await page.textContent("button"), "1", "the state was kept");
		assert.equal((await servers(m, id))[0].listening, 5173);
	}
});

test("each has its own cookie named sessionid", async () => {
	const page = await browser.newPage();

	for (const { id, api } of all) {
		const fields = JSON.stringify({
			"set-cookie": `sessionid=${id}; Domain=toyon.localhost; Path=/`,
		});

		await page.goto(`${api}/fields?${new URLSearchParams({ fields })}`);
	}
	for (const { id, api } of all)
		assert.equal(
			(await (await page.goto(api)).json()).headers.cookie,
			`sessionid=${id}`,
		);
});

test("a page reaches its own worktree's API, but not another's, nor Toyon's", async () => {
	const [own, other] = all;
	const fields = JSON.stringify({ "access-control-allow-origin": "*" });
	const path = `/fields?${new URLSearchParams({ fields })}`;
	const ask = (url, options) =>
		own.page.evaluate(
			([u, o]) =>
				fetch(u, o).then(
					(r) => r.status,
					() => "refused",
				),
			[url, options],
		);
	const opens = (url) =>
		own.page.evaluate(
			(u) =>
				new Promise((resolve) => {
					Object.assign(new WebSocket(u.replace("http", "ws")), {
						onopen: () => resolve(true),
						onerror: () => resolve(false),
					});
				}),
			url,
		);

	assert.equal(await ask(own.api + path), 200);
	assert.equal(await ask(other.api + path), "refused");
	assert.equal(await opens(own.api), true);
	assert.equal(await opens(other.api), false);

	const { pid } = await seen(other.api);
	await ask(`${other.api}/die`, {
		mode: "no-cors",
		referrerPolicy: "no-referrer",
	});
	assert.equal((await seen(other.api)).pid, pid);
	assert.equal(
		await ask(`${toyon}/api/v1/status`, {
			headers: { authorization: `Bearer ${await m.token()}` },
		}),
		"refused",
	);
});

test("in Toyon's frame, a pick gives the component and its source line", async () => {
	const { frame, tell, hears } = await framed(browser, toyon, all[0].preview);

	await frame.locator("button").waitFor();
	await tell({ toyon: "pick", on: true });
	await hears("picking");
	await frame.locator("button").click();

	const { selector, component, file, line } = await hears("picked");
	assert.deepEqual(
		[selector, component, file, line],
		["#root > main > button", "Counter", "src/Counter.jsx", 9],
	);
	assert.equal(await frame.locator("button").textContent(), "0");
});

test("a framed page's localhost is its worktree's, but for a port that is allowed", async (t) => {
	const [own] = all;
	const { pid, env } = await seen(own.api);
	const decoy = http.createServer((_, reply) =>
		reply.setHeader("access-control-allow-origin", "*").end("the machine's"),
	);
	const { frame } = await framed(browser, toyon, own.preview);
	const away = JSON.stringify({ location: "/moved" });

	t.after(() => decoy.close());
	await once(decoy.listen(0, "127.0.0.1"), "listening");
	const service = `localhost:${decoy.address().port}`;

	await m.ok("allow", "--worktree", own.id, "host", service);
	const got = await frame.locator("button").evaluate(
		async (_, [api, other, away]) => {
			const post = new Request(`${api}/x?a=1`, { method: "POST", body: "b" });
			const old = new XMLHttpRequest();
			const socket = new WebSocket(api.replace("http", "ws"));
			const opened = new Promise((resolve) => {
				socket.onopen = socket.onerror = ({ type }) => resolve(type);
			});

			old.open("GET", api, false);
			old.send();
			return {
				posted: await (await fetch(post)).json(),
				moved: await (await fetch(`${api}/fields?status=302&${away}`)).json(),
				old: JSON.parse(old.responseText),
				socket: await opened,
				other: await (await fetch(other)).text(),
			};
		},
		[
			`http://localhost:${env.PORT}`,
			`http://127.0.0.1:${decoy.address().port}`,
			String(new URLSearchParams({ fields: away })),
		],
	);
	const { url, body, headers } = got.posted;

	assert.deepEqual(
		[got.posted.pid, url, body, headers.host, headers.origin],
		[pid, "/x?a=1", "b", `localhost:${env.PORT}`, "http://localhost:5173"],
	);
	assert.deepEqual(
		[got.moved.url, got.old.pid, got.socket, got.other],
		["/moved", pid, "open", "the machine's"],
	);
});

test("a page's call waits for its worktree's server, though the machine has the port", async (t) => {
	const decoy = http.createServer((_, reply) =>
		reply.setHeader("access-control-allow-origin", "*").end("{}"),
	);

	t.after(() => decoy.close());
	await once(decoy.listen(7311, "127.0.0.1"), "listening");
	const api = "until [ -e go ]; do sleep 0.05; done; node app.mjs 7311";
	const w = await m.worktree(
		await project(m, { run: { web: "node app.mjs", api } }),
	);

	await seen(w.preview);
	const { frame } = await framed(browser, toyon, `${w.preview}/page?html=hi`);
	const body = frame.locator("body");

	await body.evaluate(() => {
		window.call = fetch("http://localhost:7311/").then((r) => r.json());
	});
	await m.write(`${w.path}/go`, "");
	assert.equal(
		(await body.evaluate(() => window.call)).env?.TOYON_SERVER,
		"api",
	);
});

test("a page in brotli or zstd is shown whole, and gets the script", async () => {
	const html = `<!doctype html><p>é<script>throw new Error("boom")</script>`;

	for (const packing of ["br", "zstd"]) {
		const url = `${all[0].api}/page?${new URLSearchParams({ html, packing })}`;
		const { frame, hears } = await framed(browser, toyon, url);

		assert.match((await hears("error")).message, /boom/);
		assert.equal(await frame.locator("p").innerText(), "é");
	}
});

test("a pick in a server component gives the source that its bundle's map names", async () => {
	const stack =
		"at jsx (http://app/react.js:1:1) at Home (about://React/Server/file:///app/chunk.js?1:12:1)";
	const html = `<p id=p>x<script>p.__reactFiber$1 = { _debugStack: { stack: "${stack}" } }</script>`;
	const url = `${all[0].api}/page?${new URLSearchParams({ html })}`;
	const { page, frame, tell, hears } = await framed(browser, toyon, url);
	const map = { sources: ["file:///app/page.tsx"], mappings: "AAAA;AAEA" };

	await page.route(/__nextjs_source-map\?filename=file.*chunk\.js$/, (route) =>
		route.fulfill({ json: { sections: [{ offset: { line: 10 }, map }] } }),
	);
	await hears("ready");
	await tell({ toyon: "pick", on: true });
	await hears("picking");
	await frame.locator("p").click();

	const { file, line } = await hears("picked");
	assert.deepEqual([file, line], ["/app/page.tsx", 3]);
});

test("errors are reported under any CSP, and only Toyon may frame the page", async () => {
	const html = `<!doctype html><body><script nonce="n">throw new Error("boom")</script>`;
	const page = (csp) =>
		`${all[0].api}/page?${new URLSearchParams({ html, csp })}`;

	for (const csp of [
		"script-src 'unsafe-inline'; frame-ancestors 'none'",
		"default-src 'none'; script-src 'nonce-n' 'strict-dynamic'",
	])
		assert.match(
			(await (await framed(browser, toyon, page(csp))).hears("error")).message,
			/boom/,
		);
	await (await framed(browser, toyon, page("default-src 'none'"))).hears(
		"ready",
	);

	const foreign = await framed(browser, all[1].preview, page("img-src *"));
	assert.match(foreign.page.frames()[1].url(), /^chrome-error:/);
});
