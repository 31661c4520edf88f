// Reading a worktree's changes and files, and commenting on them, in the web UI.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { only, scriptedAgent } from "../lib/agents.mjs";
import { machine, until } from "../lib/machine.mjs";
import { project, worktree } from "../review/support.mjs";
import { DESKTOP, HOSTILE, inspect, PHONE, sitDown } from "./support.mjs";

const PIXEL = Buffer.from(
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
	"base64",
);
const numbered = (count, make) =>
	Array.from({ length: count }, (_, i) => `${make(i + 1)}\n`).join("");
const CART = `import { prices } from "./prices";

${numbered(20, (n) => `export const shelf${n} = ${n};`)}
// What the customer pays.
export function total(items: Item[]): number {
	return items.reduce((sum, item) => sum + prices[item.id], 0);
}
`;
const NEW_CART = CART.replace(
	"prices[item.id]",
	"prices[item.id] * item.count",
);
const WINDOWS = "\uFEFFone\r\ntwo";

const m = await machine();
await scriptedAgent(m);
const repo = await project(m, {
	"src/cart.ts": CART,
	"src/old.py": numbered(9, (n) => `print(${n})`),
	"notes.txt": "one\n",
	"windows.txt": WINDOWS,
	"mixed.txt": "one\r\ntwo\n",
});
const w = await worktree(m, repo, "--title", "Count each item in the cart");
const put = (file, text) => m.write(`${w.path}/${file}`, text);
const read = (file) => fs.readFile(`${w.path}/${file}`, "utf8");

// As after a tool of the agent's: Toyon notices, and tells the page.
async function change(file, text) {
	await put(file, text);
	await w.get("changes");
}

await put("src/cart.ts", NEW_CART);
await put(
	`${HOSTILE}.txt`,
	`${HOSTILE}\nif (admin\u202e) {\n${"x".repeat(2001)}`,
);
await put("data.bin", Buffer.from([0, 1, 2]));
await put("logo.png", PIXEL);
await put("toyon.json", "{}\n");
await w.sh("mv src/old.py src/new.py; ln -s /etc/passwd link");
await w.turn("seq 3000 >src/long.txt");

const desk = await sitDown(m);
const page = await desk.open(`#/w/${w.id}/changes`);
const visit = (place) => page.goto(`${desk.origin}/#/w/${w.id}/${place}`);
const button = (name, within = page) =>
	within.getByRole("button", { name, exact: true });
const file = (name) => page.getByRole("article", { name, exact: true });
const see = (text, within = page) => within.getByText(text).first().waitFor();
const cart = file("src/cart.ts");

after(async () => {
	try {
		await desk.leave();
	} finally {
		await m.close();
	}
});

test("each kind of change is made plain, and another's text stays text", async () => {
	const hostile = file(`${HOSTILE}.txt`);

	await see("U+202E", hostile);
	await see("Cut at 2,000 bytes", hostile);
	await see("No newline at the end", hostile);
	await see("A binary file", file("data.bin"));
	await see("symbolic link", file("link"));
	await see("1 × 1", file("logo.png"));
	await button("toyon.json").click();
	await see("Look closely", file("toyon.json"));
	await see("Renamed from src/old.py", file("src/new.py"));
	await page.getByRole("treeitem", { name: "data.bin" }).click();
	await inspect(page, "changes");
});

test("a blob is given by its id, and by nothing else", async () => {
	const { files, commit } = await w.get("changes");
	const { oldBlob } = files.find(({ path }) => path === "src/cart.ts");

	assert.equal(await w.get(`blob?id=${oldBlob}`), CART);
	assert.equal((await w.ask("GET", "blob?id=HEAD:notes.txt")).status, 400);
	assert.match((await w.ask("GET", `blob?id=${commit}`)).body.error, /no blob/);
});

test("code is coloured, changed words are marked, and context unfolds", async () => {
	await visit("changes?path=src/cart.ts");
	await cart.locator("span[style]", { hasText: "function" }).waitFor();
	assert.equal(
		(await cart.locator("mark").allTextContents()).join(""),
		" * item.count",
	);
	await cart.getByRole("button", { name: "22 unchanged lines" }).click();
	await see("shelf1 = 1", cart);
});

test("a long diff is in the page only near the screen, and comes in pages", async () => {
	const long = file("src/long.txt");

	await visit("changes?path=src/long.txt");
	await see("1,000 lines of this diff are not shown yet", long);
	assert.ok((await long.locator(".diff-row").count()) < 1000);
	await button("Show more", long).click();
	await button("Show more", long).waitFor({ state: "detached" });
	await visit("changes?path=src/new.py");
	await button("Comment on line 3000", long).waitFor();
});

test("split is remembered, and a phone has one column", async () => {
	const oldSide = button("Comment on old line 24", cart);

	await visit("changes?path=src/cart.ts");
	await button("Split").click();
	await page.reload();
	await oldSide.waitFor();
	await inspect(page, "changes-split");
	await page.setViewportSize(PHONE);
	await oldSide.waitFor({ state: "detached" });
	await page.setViewportSize(DESKTOP);
	await button("Unified").click();
});

test("one turn is shown by itself", async () => {
	await page.getByRole("button", { name: "All changes" }).click();
	await page.getByRole("menuitemradio", { name: "Turn 1" }).click();
	await see(/^1 file$/);
	await file("src/long.txt").waitFor();
});

test("a viewed mark lapses when the file changes", async () => {
	const viewed = cart.getByRole("checkbox", { name: "Viewed" });

	await visit("changes?path=src/cart.ts");
	await see("item.count", cart);
	await page.keyboard.press("v");
	await see("1 viewed");
	await page.keyboard.press("k");
	assert.ok(await viewed.isChecked());
	await change("src/cart.ts", `${NEW_CART}// The end.\n`);
	await see("The end", cart);
	assert.ok(!(await viewed.isChecked()));
});

test("a half-written comment and its place outlast new changes", async () => {
	const box = page.getByRole("textbox", { name: "Comment" });

	await visit("changes?path=src/cart.ts");
	await page.keyboard.press("c");
	await page.keyboard.press("ArrowDown");
	await page.keyboard.press("Enter");
	await page.keyboard.type("What if ");
	await put("src/a.txt", numbered(60, String));
	await change("src/cart.ts", `// Moved.\n${NEW_CART}`);
	await see("// Moved.", cart);
	await see("60", file("src/a.txt"));

	const { y } = await box.boundingBox();
	assert.ok(y > 100 && y < 600, `the box went to ${y}`);
	await page.keyboard.type("count is 0?");
	await page.reload();
	assert.equal(await box.inputValue(), "What if count is 0?");
	await box.press("Control+Enter");
	await button("1 comment").waitFor();
});

test("comments are listed, deleted, and sent as one message", async () => {
	for (const text of [HOSTILE, "Never mind"]) {
		await button("Comment on old line 26", cart).click();
		await page.keyboard.type(text);
		await page.getByRole("button", { name: "Add comment" }).click();
		await cart.getByRole("paragraph").getByText(text).waitFor();
	}
	await inspect(page, "changes-comments");
	await button("3 comments").click();

	const list = page.getByRole("dialog");
	await button("Delete the comment", list).last().click();
	await list.getByText("Never mind").waitFor({ state: "detached" });
	await inspect(page, "comments");
	await button("Send to the agent", list).click();
	await see("Sent 2 comments");
	await m.ok("wait", w.id);

	const { text } = only(await m.events(w.id), "user").at(-1);
	assert.match(text, /cart.ts:27\n> .*item.count.*\nWhat if count is 0\?/);
	assert.ok(text.includes("(before the change)") && text.includes(HOSTILE));
	assert.ok(!text.includes("Never mind"));
});

const editor = (name) => page.getByRole("textbox", { name, exact: true });

async function append(name, text) {
	await editor(name).press("Control+End");
	await page.keyboard.type(text);
}

test("a file is found by its name or its text, and opens at the line", async () => {
	await visit("chat");
	await page.keyboard.press("Control+p");
	await page.keyboard.type("scart:3");
	await page.getByRole("option", { name: "cart.ts" }).waitFor();
	await page.keyboard.press("Enter");
	await editor("src/cart.ts").waitFor();
	await inspect(page, "files");

	await page.keyboard.press("Alt+s");
	await page.getByRole("searchbox").fill("print(7");
	await page.getByRole("button", { name: "print(7)" }).click();
	await editor("src/new.py").waitFor();
	assert.equal(await page.locator(".cm-activeLine").textContent(), "print(7)");
	await inspect(page, "files-search");
});

test("saving keeps a file's line ends, its BOM and its missing newline", async () => {
	for (const [name, saved] of [
		["windows.txt", `${WINDOWS}\r\nthree`],
		["mixed.txt", "one\r\ntwo\n\nthree"],
	]) {
		await visit(`files?path=${name}`);
		await append(name, "\nthree");
		await page.keyboard.press("Control+s");
		await page.getByText("Unsaved").waitFor({ state: "detached" });
		assert.equal(await read(name), saved);
	}
});

test("edits outlast a reload, and overwrite a newer file only when told to", async () => {
	await visit("files?path=notes.txt");
	await append("notes.txt", "mine");
	await visit("changes");
	await page.reload();
	await visit("files?path=notes.txt");
	await see("mine", editor("notes.txt"));
	await until(() => button("Save").isEnabled(), "the file to be read");

	await put("notes.txt", "theirs\n");
	await page.keyboard.press("Control+s");
	await see("This file has changed since");
	desk.expectErrors(/409/);
	assert.equal(await read("notes.txt"), "theirs\n");

	await button("Compare").click();
	await see("theirs", page.getByRole("dialog"));
	await inspect(page, "files-clash");
	await button("Save mine over it").click();
	await page.getByText("Unsaved").waitFor({ state: "detached" });
	assert.equal(await read("notes.txt"), "one\nmine");
});

test("pictures, binary files and large ones say what they are", async () => {
	await visit("files?path=logo.png");
	await see("1 × 1");
	await visit("files?path=data.bin");
	await see("This file is not text");
	await put("large.bin", Buffer.alloc(5 << 20));
	await visit("files?path=large.bin");
	await see("over 4 MB");
	desk.expectErrors(/409/);
});
