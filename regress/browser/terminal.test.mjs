// Terminals in the web UI, with a real shell.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { machine, until } from "../lib/machine.mjs";
import { DESKTOP, HOSTILE, inspect, PHONE, sitDown } from "./support.mjs";

const m = await machine(null, { env: { SHELL: "/bin/bash" } });
const w = await m.worktree(await m.repo(), "--title", "Speed up the build");
const desk = await sitDown(m);
after(() => desk.leave().finally(() => m.close()));

await desk.context.grantPermissions(["clipboard-read", "clipboard-write"]);
await desk.context.addInitScript(() => {
	window.opened = [];
	window.open = (url) => window.opened.push(url);
	window.WebSocket = class extends WebSocket {
		constructor(...args) {
			super(...args);
			window.socket = this;
		}
	};
});

const page = await desk.open(`#/w/${w.id}/terminal`);
const screen = page.locator(".xterm-rows:visible");
const keyboard = page.locator(".xterm:visible textarea:focus");
const button = (name) => page.getByRole("button", { name, exact: true });
const shows = (text) => screen.getByText(text).first().waitFor();
const terminals = async () =>
	(await m.api("GET", `/worktrees/${w.id}/terminals`)).body;

// The shell's answer cannot be taken for the echo of what was typed.
let commands = 0;
async function run(command) {
	await keyboard.waitFor({ state: "attached" });
	await page.keyboard.insertText(`${command}; echo done$((${++commands}))`);
	await page.keyboard.press("Enter");
	await shows(`done${commands}`);
}

async function print(text) {
	fs.writeFileSync(`${w.path}/output`, `${text}\n`);
	await run("cat output");
}

test("colours and true colour show under the page's policy", async () => {
	const style = (text, property) =>
		screen
			.getByText(text, { exact: true })
			.evaluate((span, name) => getComputedStyle(span)[name], property);

	await run("git log --oneline --color; ls -la --color");
	await print(
		`\x1b[31mfailed\x1b[0m \x1b[32mpassed\x1b[0m \x1b[33;1mskipped\x1b[0m \x1b[36mcached\x1b[0m \x1b[48;2;20;90;200m\x1b[97mtrue\x1b[0m ${HOSTILE}`,
	);
	await shows(HOSTILE);
	assert.equal(await style("true", "backgroundColor"), "rgb(20, 90, 200)");
	assert.equal(await style("failed", "color"), "rgb(184, 35, 43)");
	await inspect(page, "terminal");

	await page.emulateMedia({ colorScheme: "dark" });
	await until(
		async () => (await style("failed", "color")) === "rgb(255, 143, 138)",
	);
});

test("what a command changes shows in the rail", async () => {
	await run("rm output; seq 7 >counted");
	await page
		.getByRole("navigation", { name: "Projects" })
		.getByText("+7 −0")
		.waitFor();
});

test("the shell keeps its Ctrl keys, and Toyon its own and a way out", async () => {
	await page.keyboard.type("echo ab_gone");
	for (let i = 0; i < "_gone".length; i++)
		await page.keyboard.press("Control+b");
	await page.keyboard.press("Control+k");
	await page.keyboard.type("$((6*7))\n");
	await shows(/^ab42\s*$/);

	await page.keyboard.press("Shift+Escape");
	await page.keyboard.press("Control+k");
	await page.getByRole("dialog").waitFor();
	await page.keyboard.press("Escape");
	await page.keyboard.press("Shift+Escape");
	await keyboard.waitFor({ state: "attached" });

	await page.keyboard.press("Alt+6");
	await page.getByRole("heading", { name: "Inside the walls" }).waitFor();
	await page.keyboard.press("Alt+5");
	await shows(/^ab42\s*$/);
});

test("coming back doubles nothing, and answers no question twice", async () => {
	await run(String.raw`clear; IFS= read -rsd c -p $'\e[c' a; echo "got$((1))"`);
	await shows("got1");

	await page.evaluate(() => window.socket.close());
	await m.api("POST", `/worktrees/${w.id}/terminals/1/input`, {
		body: { text: "echo meanwhile$((2))\n" },
	});
	await shows("meanwhile2");
	await run("true");

	const text = await screen.textContent();
	assert.equal(text.split("got1").length, 2);
	assert.equal(text.split("meanwhile2").length, 2);
	assert.doesNotMatch(text, /1;2c|not found/);
});

test("output cannot write the clipboard, and opens only web links on a click", async () => {
	const link = (url, text) => `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\\n`;

	async function click(text) {
		const { x, y, height } = await until(() =>
			screen.getByText(text).boundingBox(),
		);

		await page.mouse.move(x + 20, y + height / 2, { steps: 3 });
		await page.mouse.click(x + 8, y + height / 2);
	}

	await page.evaluate(() => navigator.clipboard.writeText("mine"));
	await print(
		`\x1b]52;c;${btoa("theirs")}\x07${link("javascript:1", "script")}${link("file:///etc/passwd", "local")}${link("https://example.test/a", "labelled")}https://example.test/b`,
	);
	assert.deepEqual(await page.evaluate(() => window.opened), []);
	for (const text of ["script", "local", "labelled", "example.test/b"])
		await click(text);
	assert.deepEqual(await page.evaluate(() => window.opened), [
		"https://example.test/a",
		"https://example.test/b",
	]);
	assert.equal(
		await page.evaluate(() => navigator.clipboard.readText()),
		"mine",
	);
});

test("on a phone the shell is resized, and has the keys that it lacks", async () => {
	const [wide] = await terminals();

	await page.setViewportSize(PHONE);
	await until(async () => (await terminals())[0].columns < wide.columns);
	await run("clear");
	await page.keyboard.type("echo up$((3)); cat\n");
	await shows("up3");
	await button("Ctrl").click();
	await page.keyboard.type("d");
	await run("clear");
	await button("Arrow up").click();
	await button("Arrow up").click();
	await shows("up$((3))");
	await button("Ctrl").click();
	await page.keyboard.type("u");
	await page.keyboard.type("cat READ");
	await button("Tab").click();
	await shows("README.md");
	await page.keyboard.press("Enter");
	await page.setViewportSize(DESKTOP);
});

test("terminals are opened, switched, seen to exit and closed", async () => {
	await button("New terminal").click();
	await button("Shell 2").and(page.locator("[aria-current=true]")).waitFor();
	await run("echo second");
	await page.keyboard.type("exit 3\n");
	await page.getByText("exited with code 3").waitFor();
	await inspect(page, "terminal-exited");

	await button("Shell 1").click();
	await shows("hello");
	await button("Close shell 2").click();
	await button("Shell 2 exited").waitFor({ state: "hidden" });
	await button("Close shell 1").click();
	await page.getByText("No terminal is open").waitFor();
	await until(async () => (await terminals()).length === 0);
});
