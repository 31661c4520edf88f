// HTTP between a browser and a dev server.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { dial, head } from "../daemon/support.mjs";
import { machine, until } from "../lib/machine.mjs";
import { begin, get, project, seen } from "./support.mjs";

const FRAMED = { "sec-fetch-dest": "iframe", "accept-encoding": "gzip" };
const TAG =
	/<script src="\/\.toyon\/preview\.js" nonce="(\w+)"[^>]*><\/script>/;

const m = await machine();
const repo = await project(m, {
	run: {
		web: "node app.mjs",
		My_api: "node app.mjs",
		numbered: "node app.mjs # 127.0.0.1:$PORT",
	},
});
const { id, preview } = await m.worktree(repo);
const other = await m.worktree(repo);
const { host } = new URL(preview);

after(() => m.close());

const answering = (fields, status = 200) =>
	get(
		preview,
		`/fields?${new URLSearchParams({ fields: JSON.stringify(fields), status })}`,
	);
const page = (query, headers = FRAMED) =>
	get(preview, `/page?${new URLSearchParams(query)}`, { headers });

test("a server that is run at 127.0.0.1 is called that", async () => {
	const url = preview.replace("//web-", "//numbered-");
	const { headers } = await seen(url, "/", { headers: { origin: url } });

	assert.match(headers.host, /^127\.0\.0\.1:\d+$/);
	assert.equal(headers.origin, `http://${headers.host}`);
});

test("every method passes, with its path and its body untouched", async () => {
	const path = "//a/../b%2Fc/%00/./é?x=%20&y=/..".replace("é", "%C3%A9");

	for (const method of ["POST", "PUT", "PATCH", "PROPFIND"]) {
		const got = await seen(preview, path, { method, body: "payload" });

		assert.deepEqual(
			[got.method, got.url, got.body],
			[method, path, "payload"],
		);
	}
	for (const method of ["GET", "DELETE", "OPTIONS"])
		assert.equal(
			(await seen(preview, "/api/v1/status", { method })).method,
			method,
		);
	assert.equal((await get(preview, "/page", { method: "HEAD" })).status, 200);
});

test("the server is shown a local Host, Origin and Referer", async () => {
	const { headers, env } = await seen(preview, "/", {
		headers: { origin: preview, referer: `${preview}/a?b` },
	});
	const local = `localhost:${env.PORT}`;

	assert.deepEqual(
		[headers.host, headers.origin, headers.referer],
		[local, `http://${local}`, `http://${local}/a?b`],
	);
});

test("bodies stream both ways at once, and large ones arrive whole", async () => {
	const request = begin(preview, "/mirror", { method: "POST" });
	const body = randomBytes(24 << 20);

	request.write("one");
	const [reply] = await once(request, "response");
	assert.equal(String((await once(reply, "data"))[0]), "one");
	request.end("two");
	assert.equal(await text(reply), "two");

	assert.ok(
		body.equals((await get(preview, "/mirror", { method: "PUT", body })).bytes),
	);
});

test("long answers of a stated length end where they say", async (t) => {
	const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
	const echo = (path, body) =>
		get(preview, path, { agent, method: "PUT", body });

	t.after(() => agent.destroy());
	for (const size of [24 << 20, 1, (1 << 20) + 1, 200_000]) {
		const body = randomBytes(size);

		assert.ok(body.equals((await echo("/whole", body)).bytes), String(size));
	}
	await assert.rejects(echo("/whole?cut", randomBytes(1 << 20)), /aborted/);
});

test("server-sent events arrive as they are sent", async () => {
	const [reply] = await once(begin(preview, "/events").end(), "response");

	assert.equal(String((await once(reply, "data"))[0]), "data: first\n\n");
	const rest = text(reply);
	await get(preview, "/announce");
	assert.equal(await rest, "data: last\n\n");
});

test("a WebSocket loses no byte that came with either head", async () => {
	const line = await dial(m);

	line.socket.write(
		`${head("GET /ws", `Host: ${host}`, "Connection: Upgrade", "Upgrade: websocket")}early`,
	);
	await until(() => line.heard.endsWith("\r\n\r\nhello early"));
	assert.match(line.heard, /^HTTP\/1.1 101 .*Upgrade: websocket/s);
	line.socket.end(" late");
	assert.match(await line.closed, /hello early late$/);
});

test("a redirect to the server itself stays in the preview", async () => {
	const { PORT } = (await seen(preview)).env;

	for (const [sent, shown = sent] of [
		[`http://localhost:${PORT}/in?a`, `${preview}/in?a`],
		[`http://127.0.0.1:${PORT}`, preview],
		[`http://localhost:${PORT}1/`],
		["https://example.test/"],
		["/login"],
	])
		assert.equal(
			(await answering({ location: sent }, 302)).headers.location,
			shown,
		);
});

test("cookies lose their Domain and nothing else", async () => {
	const { headers } = await answering({
		"set-cookie": [
			"a=1; Domain=.toyon.localhost; Path=/",
			"domain=2;DOMAIN = x;domain=y",
		],
	});

	assert.deepEqual(headers["set-cookie"], ["a=1; Path=/", "domain=2"]);
});

test("one connection serves several previews, and keeps the server's alive", async (t) => {
	const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
	const ask = (url) => seen(url, "/", { agent });

	t.after(() => agent.destroy());
	assert.equal((await ask(preview)).peer, (await ask(preview)).peer);
	assert.equal((await ask(other.preview)).env.TOYON_WORKTREE, other.id);
	assert.equal((await ask(preview)).env.TOYON_WORKTREE, id);

	for (const _ of [1, 2])
		assert.equal((await get(preview, "/fickle", { agent })).text, "fresh");
	assert.equal(
		(await get(preview, "/fickle", { agent, method: "POST" })).status,
		502,
	);
});

test("each *_URL works from outside and inside, but only in its own worktree", async () => {
	const { env } = await seen(preview);
	const status = async (where, url) =>
		(await m.sh(where, `curl -so /dev/null -w '%{http_code}' ${url}`)).stdout;

	assert.deepEqual(
		[env.WEB_URL, env.WEB_PORT, env.VITE_MY_API_URL],
		[preview, env.PORT, env.MY_API_URL],
	);
	assert.equal((await seen(env.MY_API_URL)).env.PORT, env.MY_API_PORT);
	assert.equal(
		(
			await m.sh(
				id,
				`node -e 'fetch(process.env.MY_API_URL).then((r) => console.log(r.status))'`,
			)
		).stdout,
		"200\n",
	);
	assert.equal(await status(id, preview), "200");
	assert.equal(await status(other.id, preview), "404");
});

test("a page may use its own worktree's previews and no other's", async () => {
	const api = (await seen(preview)).env.MY_API_URL;
	const subresource = {
		"sec-fetch-site": "same-site",
		"sec-fetch-mode": "no-cors",
	};
	const link = { ...subresource, "sec-fetch-mode": "navigate" };

	for (const [headers, status] of [
		[{ origin: preview }, 200],
		[{ origin: other.preview }, 403],
		[{ origin: "null" }, 403],
		[{ origin: "https://example.test" }, 403],
		[{ ...subresource, referer: `${preview}/` }, 200],
		[{ ...subresource, referer: `${other.preview}/` }, 403],
		[subresource, 403],
		[link, 200],
		[{ ...link, origin: "https://example.test" }, 200],
		[{ ...link, origin: other.preview }, 403],
	])
		assert.equal(
			(await get(api, "/", { headers })).status,
			status,
			JSON.stringify(headers),
		);
});

test("a framed page gets the script ahead of its own, however it is sent", async () => {
	for (const [html, rest] of [
		["<!DOCTYPE html><!-- <head> --><html a='>'><HEAD>", "<script>1</script>é"],
		["\ufeff<!doctype html>", "<header>x</header>"],
		["", "bare text"],
		["<!doctype html>", ""],
		["", ""],
	])
		for (const way of [{}, { pieces: "" }]) {
			const got = await page({ html: html + rest, ...way });

			assert.equal(got.text.replace(TAG, "|"), `${html}|${rest}`);
		}
	assert.match((await get(preview, "/.toyon/preview.js")).text, /postMessage/);
});

test("a framed page that comes compressed is unpacked, and gets the script", async (t) => {
	const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
	const html = "<head>é";

	t.after(() => agent.destroy());
	for (const packing of ["gzip", "deflate", "raw"])
		for (const way of [{}, { pieces: "" }, { times: 500_000 }]) {
			const got = await get(
				preview,
				`/page?${new URLSearchParams({ html, packing, ...way })}`,
				{ headers: FRAMED, agent },
			);

			assert.equal(got.headers["content-encoding"], undefined);
			assert.ok(
				got.text.replace(TAG, "|") ===
					`<head>|é${html.repeat((way.times ?? 1) - 1)}`,
			);
		}
	await assert.rejects(page({ packing: "damaged" }), { code: "ECONNRESET" });

	const old = await dial(m);
	old.socket.write(
		`GET /page?packing=gzip HTTP/1.0\r\nHost: ${host}\r\nSec-Fetch-Dest: iframe\r\n\r\n`,
	);
	assert.match(await old.closed, /\r\n\r\n<!doctype.*preview\.js.*<\/html>$/s);
});

test("a page that is not framed or cannot be asked for again, and all else, pass as they are", async () => {
	assert.equal(
		(await page({}, { "accept-encoding": "gzip" })).headers["content-encoding"],
		"gzip",
	);
	assert.doesNotMatch((await page({}, {})).text, /script/);
	assert.equal(
		String(
			brotliDecompressSync(
				(await page({ html: "<p>", packing: "br", csp: "img-src *" })).bytes,
			),
		),
		"<p>",
	);
	assert.doesNotMatch(
		(await get(preview, "/", { headers: FRAMED })).text,
		/<script/,
	);
});

test("a detour leads to a server's port, and to no other listener", async () => {
	const { env } = await seen(preview.replace("web-", "my-api-"));
	const served = async (port) =>
		(await get(preview, `/.toyon/port?toyon-port=${port}-1`)).text;
	const stray = m.spawn([
		"exec",
		"--as-agent",
		id,
		"--",
		"node",
		"app.mjs",
		7007,
	]);

	await once(stray.stdout, "data");
	assert.deepEqual(
		[await served(env.PORT), await served(7007)],
		["yes", "not yet"],
	);
	stray.kill();
});

test("a detour stays in its worktree, and no other site can link to one", async () => {
	const api = (url) => url.replace("web-", "my-api-");
	const { env, pid } = await seen(api(preview));
	const path = `/?toyon-port=${env.PORT}-1`;
	const from = (site) => ({
		headers: { "sec-fetch-mode": "navigate", "sec-fetch-site": site },
	});
	const served = async (port) =>
		(await get(preview, `/.toyon/port?toyon-port=${port}-1`)).text;

	const theirs = await seen(api(other.preview));
	assert.equal(theirs.env.PORT, env.PORT);
	assert.deepEqual((await seen(other.preview, path)).env, theirs.env);
	assert.notDeepEqual(theirs.env, env);
	assert.equal(await served(m.port), "not yet");

	assert.equal((await seen(preview, path, from("same-origin"))).pid, pid);
	assert.equal((await get(preview, "/", from("cross-site"))).status, 200);
	assert.equal((await get(preview, path, from("cross-site"))).status, 403);
});

test("a detour's redirect to the page's server does not lead to the machine", async () => {
	const web = (await seen(preview)).env.PORT;
	const api = (await seen(preview.replace("web-", "my-api-"))).env.PORT;
	const mark = `toyon-port=${api}-${web}`;
	const sentTo = async (port) => {
		const fields = JSON.stringify({ location: `http://localhost:${port}/in` });
		const query = new URLSearchParams({ fields, status: 302 });

		return (await get(preview, `/fields?${query}&${mark}`)).headers.location;
	};

	assert.equal(await sentTo(api), `${preview}/in?${mark}`);
	assert.equal(await sentTo(web), `${preview}/in`);
});

test("a browser is not left to guess how long a file stays as it is", async () => {
	const date = new Date(0).toUTCString();
	const control = async (fields, status) =>
		(await answering({ "last-modified": date, ...fields }, status)).headers[
			"cache-control"
		];

	assert.equal(await control({}), "no-cache");
	assert.equal(await control({ "cache-control": "max-age=9" }), "max-age=9");
	assert.equal(await control({ expires: date }), undefined);
	assert.equal(await control({}, 304), undefined);
});

test("a preview's name cannot be guessed, and outlasts a restart", async () => {
	assert.match(host, /^web-\w{20}\.toyon\.localhost:\d+$/);
	for (const name of [
		id,
		`web-${id}`,
		"web",
		`web-${"b".repeat(20)}`,
		"x".repeat(100),
	])
		assert.equal(
			(await get(`http://${name}.toyon.localhost:${m.port}`)).status,
			404,
		);

	await m.ok("restart");
	assert.equal((await m.json("show", id)).preview, preview);
	assert.equal((await get(preview)).status, 200);
});
