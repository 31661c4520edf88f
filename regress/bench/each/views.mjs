// Each view of the web UI, from the click or the keys to its content on the
// screen, the first time that the page shows it.

import { sitDown } from "../../browser/support.mjs";
import { EDITED, LAST_WORDS } from "./cases.mjs";

// Runs in the page.
const shows = ([selector, text]) =>
	[...document.querySelectorAll(selector)].some(
		(found) => found.checkVisibility() && found.textContent.includes(text),
	);

const drawn = (s, selector, text = "") =>
	s.page.waitForFunction(shows, [selector, text], { timeout: 60_000 });

const go = (s, place) =>
	s.page.evaluate(
		(hash) => location.assign(hash),
		`#/${place.replace("ID", s.id).replace("PROJECT", s.project)}`,
	);

async function arrive(s) {
	s.desk ??= await sitDown(s.m);
	s.page ??= await s.desk.open();
	s.project = (await s.api("GET", "/projects"))[0].id;
	await s.page.keyboard.press("Escape");
	await go(s, "w/ID/walls");
	await drawn(s, ".walls-part");
}

const view = (name, run, more) => ({
	name: `view ${name}`,
	times: [`view ${name.split(",")[0]}`],
	once: true,
	before: arrive,
	run: async (s) => void (await run(s)),
	...more,
});

const place = (name, where, ...content) =>
	view(name, async (s) => {
		await go(s, where);
		await drawn(s, ...content);
	});

// A dialog that the palette opens, with something typed into it.
const dialog = (name, title, typed, selector, text) =>
	view(
		name,
		async (s) => {
			await s.page.keyboard.press("Enter");
			if (typed) await s.page.getByLabel(typed[0]).last().fill(typed[1]);
			await drawn(s, `dialog[open] ${selector}`, text);
		},
		{
			async before(s) {
				await arrive(s);
				await s.page.keyboard.press("Control+k");
				await s.page.getByRole("combobox").last().fill(title);
				await drawn(s, "[role=option]", title);
			},
		},
	);

export const VIEWS = [
	view("walls, the page loaded afresh", async (s) => {
		await s.page.reload();
		await drawn(s, ".walls-part");
	}),
	place("chat", "w/ID/chat", "[role=log]", LAST_WORDS),
	place("preview", "w/ID/preview", ".preview-page iframe"),
	place("changes", "w/ID/changes", ".diff-row"),
	place("files", "w/ID/files", "[role=treeitem]", "src"),
	place("files, one open", `w/ID/files?path=${EDITED}`, ".editor"),
	view("files, searched", async (s) => {
		await go(s, "w/ID/files");
		await s.page.getByLabel("Search in the files").fill("const");
		await drawn(s, ".matches .item");
	}),
	place("terminal", "w/ID/terminal", ".xterm-screen"),
	place("new", "new/PROJECT", "textarea"),
	place("open", "open", ".folders .item", "shop"),
	place("archive", "archive", ".empty", "Nothing is archived"),
	view("palette", async (s) => {
		await s.page.keyboard.press("Control+k");
		await drawn(s, "[role=option]");
	}),
	dialog(
		"quick open",
		"Open a file",
		["by name", "READ"],
		"[role=option]",
		"README",
	),
	dialog("search", "Search chats", ["Search chats", "absent"], "*", "No chat"),
	dialog("land", "Land…", null, ".land-steps"),
	dialog("machine", "This machine", null, ".machine li"),
];
