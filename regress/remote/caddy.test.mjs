// Chromium on "another device": the real UI and a real Vite, through Debian's
// Caddy, run on the very Caddyfile that toyonctl prints.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { after, test } from "node:test";
import { machine, run, until } from "../lib/machine.mjs";
import { openBrowser, WITH_PACKAGES } from "../preview/browser.mjs";
import { project } from "../preview/support.mjs";
import { opened } from "./support.mjs";

// Caddy certifies a name under .local by itself.
const NAME = "toyon.my-desk.local";
const UI = `https://${NAME}`;

const title = (text) => `document.querySelector("h1").textContent = "${text}";
	import.meta.hot.accept();`;

const FILES = {
	".gitignore": "node_modules\nrecord\n",
	"package.json": '{"type": "module"}',
	"index.html": `<!doctype html><h1></h1><input aria-label="Note">
		<script type="module" src="/title.js"></script>`,
	"title.js": title("Original"),
	"vite.config.js": `import fs from "node:fs";
		const note = (kind) => ({ rawHeaders }) =>
			fs.appendFileSync("record", kind + " " + rawHeaders + "\\n");
		export default { plugins: [{ name: "record", configureServer({ httpServer }) {
			for (const kind of ["request", "upgrade"])
				httpServer.prependListener(kind, note(kind));
		} }] };`,
};

const m = await machine();
const authority = `${m.dir}/caddy/pki/authorities/local`;
let browser;

after(() => browser?.browser().close());
after(() => m.close());

const w = await m.worktree(
	await project(
		m,
		{ ...WITH_PACKAGES, run: { web: "node_modules/.bin/vite --port $PORT" } },
		FILES,
	),
);

// The status, or "000" if there was no answer that Caddy's authority vouches for.
async function curl(url, ...options) {
	const { stdout } = await run([
		...["curl", "-so", "/dev/null", "-w", "%{http_code}", url, ...options],
		...["--connect-to", "::127.0.0.1:", "--cacert", `${authority}/root.crt`],
	]);

	return stdout;
}

// With no PATH, Caddy cannot add its authority to those that the system trusts.
async function startCaddy(t, caddyfile) {
	const file = await m.write("Caddyfile", caddyfile);
	const caddy = spawn("/usr/bin/caddy", ["run", "--config", file], {
		env: { HOME: m.dir, PATH: "/nowhere", XDG_DATA_HOME: m.dir },
		stdio: ["ignore", "inherit", "inherit"],
	});
	const ended = once(caddy, "exit");

	t.after(() => caddy.kill("SIGKILL") && ended);
	await until(async () => {
		assert.equal(caddy.exitCode, null, "Caddy has ended");
		return (await curl(UI)) === "200";
	}, "Caddy");
}

function openTrustingBrowser() {
	const { publicKey } = new X509Certificate(
		fs.readFileSync(`${authority}/intermediate.crt`),
	);
	const key = publicKey.export({ type: "spki", format: "der" });

	return openBrowser(
		"--host-resolver-rules=MAP *.local 127.0.0.1",
		`--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`,
	);
}

const hasPass = async () =>
	(await browser.cookies(UI)).some(({ name }) => name.endsWith("-preview"));

async function passPortOn(ui, preview) {
	const page = await browser.newPage();
	const stored = () => page.evaluate(() => localStorage.getItem("draft"));
	const repo = await project(m, { run: { web: "node app.mjs" } });

	await page.goto(preview);
	await page.evaluate(() => localStorage.setItem("draft", "private"));
	await page.reload();
	assert.equal(await stored(), "private");
	await page.goto(`${preview}/title.js`);

	await m.ok("open", "--yes", "--no-browser", repo);
	const ids = await m.ok("new", "--project", repo, "--variants", "8");
	for (const id of ids.split("\n")) await opened(m, id);
	assert.equal(await page.evaluate(async () => (await fetch("/")).status), 409);

	const { env } = await (await page.goto(`${preview}/who`)).json();
	assert.equal(env.TOYON_WORKTREE, ids.split("\n").at(-1));
	assert.equal(await stored(), null);
	await page.close();

	await ui.locator("iframe").waitFor({ state: "detached" });
	await ui.getByRole("button", { name: "Show it" }).click();
	await ui.frameLocator("iframe").getByLabel("Note").waitFor();
}

async function signOutAndPair(page) {
	const click = (name) => page.getByRole("button", { name }).click();
	const picture = `${m.dir}/qr.png`;

	await click("This machine");
	await click("Pair a device");
	await page.locator("svg.qr").screenshot({ path: picture });
	assert.match(
		(await run(["zbarimg", "-q", "--raw", picture])).stdout,
		/^https:\/\/toyon\.my-desk\.local\/#ticket=\w+\n$/,
	);

	await click("Sign all out");
	await click("Replace the token");
	await page.locator("iframe").waitFor({ state: "detached" });

	await page.goto(`${(await m.json("pair")).url}&worktree=${w.id}`);
	await page.frameLocator("iframe").getByLabel("Note").waitFor();
}

for (const [form, options, address] of [
	["subdomains", [], /^https:\/\/web-\w+\.toyon\.my-desk\.local$/],
	["ports", ["--ports"], /^https:\/\/toyon\.my-desk\.local:10001$/],
])
	test(`through Caddy, with previews on ${form}`, async (t) => {
		await startCaddy(t, await m.ok("remote", NAME, ...options));
		browser ??= await openTrustingBrowser();
		await browser.clearCookies();

		const page = await browser.newPage();
		const frame = page.frameLocator("iframe");
		let preview;

		t.after(() => page.close());
		await t.test("a paired browser shows the UI and the preview", async () => {
			const connected = page.waitForEvent("console", (line) =>
				line.text().includes("[vite] connected"),
			);

			await page.goto((await m.json("pair")).url);
			await page.locator("main.pane").waitFor();
			await until(hasPass, "the cookie, with no preview shown");
			await page.goto(`${UI}/#/w/${w.id}/preview`);
			await connected;

			// The UI can pick only in a page whose script answers to it.
			await page.getByRole("button", { name: /pick/i }).click();
			await frame.getByRole("heading").click();
			await page.locator(".preview-tip").waitFor({ state: "detached" });
			preview = (await m.json("show", w.id)).remotePreview;
			assert.match(preview, address);
		});

		await t.test("an edit is hot-reloaded", async () => {
			await frame.getByLabel("Note").fill("kept");
			fs.writeFileSync(`${w.path}/title.js`, title(form));
			await frame.getByRole("heading", { name: form }).waitFor();
			assert.equal(await frame.getByLabel("Note").inputValue(), "kept");
		});

		await t.test("the preview reaches nothing of the UI's", async () => {
			const found = await frame.locator("body").evaluate(
				async (_, { ui, token }) => {
					const socket = new WebSocket(
						`${ui.replace("http", "ws")}/api/v1/socket`,
						["toyon", `bearer.${token}`],
					);

					return {
						socket: await new Promise((resolve) => {
							socket.onopen = socket.onerror = ({ type }) => resolve(type);
						}),
						cookie: document.cookie,
						stored: localStorage.length,
						workers: (await navigator.serviceWorker.getRegistrations()).length,
					};
				},
				{ ui: UI, token: await m.token() },
			);

			assert.deepEqual(found, {
				socket: "error",
				cookie: "",
				stored: 0,
				workers: 0,
			});
			assert.ok(await page.evaluate(() => localStorage.length > 0));
		});

		await t.test("the dev server gets its own cookies only", async () => {
			const status = await frame.locator("body").evaluate(async () => {
				for (const cookie of [
					"own=1",
					"__Secure-toyon-preview=x; Secure; Path=/",
					"__Secure-toyon-preview=x; Secure; Path=/title.js",
				])
					Reflect.set(document, "cookie", cookie);
				return (await fetch("/title.js?again")).status;
			});
			const record = fs.readFileSync(`${w.path}/record`, "utf8");

			assert.equal(status, 200);
			assert.match(record, /^upgrade /m);
			assert.match(record, /Cookie,own=1/);
			assert.doesNotMatch(record, /toyon-/i);
			fs.rmSync(`${w.path}/record`);
		});

		await t.test("no cookie, plain http and another name fail", async () => {
			const { name, value } = (await browser.cookies(preview)).find(
				(cookie) => cookie.httpOnly && cookie.name.endsWith("preview"),
			);
			const cookie = ["-H", `Cookie: ${name}=${value}`];
			const other = "other.my-desk.local";

			assert.equal(await curl(preview, ...cookie), "200");
			assert.equal(await curl(preview), "403");
			assert.equal(await curl(`https://${other}`), "000");
			for (const url of [UI, preview]) {
				const plain = url.replace("https", "http");

				assert.match(await curl(plain, ...cookie), /^(308|40[03])$/);
			}
		});

		if (form === "ports")
			await t.test("a port's next worktree finds nothing stored", () =>
				passPortOn(page, preview),
			);
		else
			await t.test("the UI pairs, signs all out, and comes back", () =>
				signOutAndPair(page),
			);

		await t.test("the name fails once Toyon has another", async () => {
			await m.ok("remote", "other.my-desk.local");
			assert.equal(await curl(UI), "403");
		});
	});
