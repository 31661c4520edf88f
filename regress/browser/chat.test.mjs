// The chat, with an agent at work.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import { test } from "node:test";
import { until } from "../lib/machine.mjs";
import {
	atRest,
	attend,
	box,
	button,
	choose,
	desk,
	frames,
	log,
	m,
	page,
	project,
	release,
	repo,
	say,
	show,
	shows,
	tell,
	update,
	visit,
	w,
} from "./chat.mjs";
import { addTurn, ordinaryTurns, pieces, writeChat } from "./history.mjs";
import { HOSTILE, inspect } from "./support.mjs";

const ANSWER = `## The total is now rounded once

It was rounded for **each line**, in \`src/cart.ts:1\`, so cents were lost &amp; found &notit;

\`\`\`ts
export const total = (lines: Line[]) => round(sum(lines), 2); // "once"
\`\`\`

| Cart | Before | After |
| --- | ---: | ---: |
| Three pens | 2.97 | 2.98 |

- See [the guide](https://example.test/guide), not [this](javascript:alert(1)).
- ![a chart](https://example.test/chart.png)
- ${HOSTILE}
`;

const work = (count) =>
	ordinaryTurns(count).filter(({ type }) => /tool|agent/.test(type));
const fromEnd = () =>
	log().evaluate((e) => e.scrollHeight - e.scrollTop - e.clientHeight);

test("a new worktree takes the agent and the branch that were picked", async () => {
	await choose("Agent:", "Claude Code");
	await page.getByText("You are not signed in to Claude Code").waitFor();
	await inspect(page, "new");
	await choose("Agent:", "Scripted");
	await page.reload();
	await button("Agent: Scripted").waitFor();

	await box().pressSequentially("@PAY");
	await page.getByRole("option", { name: "pay.ts" }).click();
	assert.equal(await box().inputValue(), "@src/pay.ts ");

	await choose("Start:", "From another branch");
	await page.getByRole("dialog").getByRole("combobox").fill("no-such-branch");
	await page.getByRole("option", { name: "no-such-branch" }).click();
	await box().fill("Round the total once");
	await box().press("Enter");
	await page.getByRole("alert").getByText("no-such-branch").waitFor();
	desk.expectErrors(/api\/v1\/worktrees$/);
	assert.equal(await box().inputValue(), "Round the total once");

	await m.git(repo, "branch", "cents");
	await choose("Start:", "From another branch");
	await page.getByRole("option", { name: "cents" }).click();
	await button("Start: From cents").waitFor();
	await choose("Start:", "From main");
});

test("before any message, the agent can be asked for its models", async () => {
	await button(/^Model/).click();
	await page.getByRole("menuitem", { name: /^Ask Scripted/ }).click();
	await button(/^Model: Scripted/).waitFor();
	attend((await m.json("ls"))[0]);
	assert.deepEqual([w.agent, w.title], ["scripted", "Round the total once"]);
	assert.ok((await m.api("GET", "/agents/scripted/offers")).body.model);

	await box().press("Enter");
	await shows("Heard: Round the total once");
});

test("each kind of row reads right, and others' text stays text", async () => {
	const fetched = [];
	const read = (toolCallId) =>
		update("tool_call", {
			...{ toolCallId, title: `Read ${toolCallId}` },
			...{ kind: "read", status: "completed" },
		});
	const entry = (content, status) => ({ content, status, priority: "low" });

	page.on("request", (request) => fetched.push(request.url()));
	await tell(
		{ think: "The rounding is in the cart.\n\nSo look there." },
		...["src/cart.ts", "src/pay.ts", HOSTILE].map(read),
		update("plan", {
			entries: [entry("Find it", "completed"), entry("Mend it", "in_progress")],
		}),
		{ write: `${w.path}/src/cart.ts`, text: "export const total = 1;\n" },
		{ run: "echo $((6 * 7)) tests passed" },
		{ run: "git push" },
		update("usage_update", { used: 50_000, size: 200_000 }),
		{ say: `${"> ".repeat(120)}Buried deep` },
		{ think: "Now say it." },
		{ say: ANSWER },
	);
	await atRest();
	await shows("Refused the command");
	await page
		.getByRole("img", { name: "Context: 50K of 200K tokens" })
		.waitFor();
	await log().getByRole("cell", { name: "2.98" }).waitFor();
	await shows("Buried deep");
	await shows("lost & found &notit;");
	await shows(HOSTILE);
	await log().locator("pre span[style]").first().waitFor();

	const links = await log()
		.locator(".markdown a")
		.evaluateAll((all) => all.map((a) => [a.getAttribute("href"), a.rel]));
	assert.deepEqual(links, [
		[`#/w/${w.id}/files?path=src%2Fcart.ts&line=1`, ""],
		["https://example.test/guide", "noopener noreferrer"],
		["https://example.test/chart.png", "noopener noreferrer"],
	]);
	assert.ok(!fetched.some((url) => url.includes("example.test")));

	assert.equal(await log().getByText("42 tests passed").count(), 0);
	for (const name of [
		"Read 3 files",
		"echo",
		"Write src/cart.ts",
		"Thought The",
	])
		await button(name).click();
	for (const text of [
		"Read src/pay.ts",
		"42 tests passed",
		"total = 1",
		"look there",
	])
		await shows(text);
	await inspect(page, "chat");
});

test("a turn is rewound after asking, and the rewind is undone", async () => {
	const total = async (n) =>
		(await fs.readFile(`${w.path}/src/cart.ts`, "utf8").catch(String)).includes(
			n,
		);

	assert.equal(
		await page
			.getByRole("link", { name: "Changes of turn 2" })
			.getAttribute("href"),
		`#/w/${w.id}/changes?turn=2`,
	);
	await button("Rewind to before turn 2").click();
	assert.ok(await total("1"));
	await page
		.getByRole("dialog")
		.getByRole("button", { name: "Rewind" })
		.click();
	await until(() => total("0"));
	await button("Undo").click();
	await page.getByText("Undid the rewind").waitFor();
	assert.ok(await total("1"));
});

test("a refused host is allowed or muted from its row", async () => {
	const row = (host) => log().locator(".refusal", { hasText: host });
	const walls = async () =>
		(await m.api("GET", `/worktrees/${w.id}/walls`)).body;

	await m.sh(w.id, "curl -s http://one.test; curl -s http://two.test");
	await row("one.test").getByRole("button", { name: "Allow" }).click();
	await row("one.test").getByText("It is allowed now").waitFor();
	await row("two.test").getByRole("button", { name: "Don’t ask" }).click();
	await row("two.test").getByText("Not asked again").waitFor();
	assert.deepEqual((await walls()).muted, ["two.test:80"]);
	assert.ok((await walls()).hosts.some(({ host }) => host === "one.test:80"));
	assert.ok(!(await walls()).hosts.some(({ host }) => /two/.test(host)));

	await m.ok("allow", "--project", repo, "host", "*.two.test");
	await m.ok("allow", "--project", repo, "host", "two.test");
	await row("two.test").getByText("It is allowed now").waitFor();
});

test("a refused write opens its folder, and a protected file has no way in", async () => {
	const row = (text) => log().locator(".refusal", { hasText: text });
	const file = await m.write("notes/one.txt", "mine");

	await tell({ write: `${w.path}/.mcp.json` }, { write: file });
	await atRest();
	await row("one.txt").getByRole("button", { name: "More choices" }).click();
	await page.getByRole("menuitem", { name: "Allow for the project" }).click();
	await row("one.txt").getByText("It is allowed now").waitFor();
	assert.equal(await row(".mcp.json").count(), 1);
	assert.equal(await row(".mcp.json").getByRole("button").count(), 0);
	await tell({ write: file });
	await atRest();
	assert.equal(await fs.readFile(file, "utf8"), "written\n");
});

test("lost connections lose and double nothing, and the end stays in view", async () => {
	const lines = Array.from(
		{ length: 150 },
		(_, i) => `Line ${i} é ${"x".repeat(40)}`,
	);
	const steps = lines.flatMap((line, i) => [
		{ say: `${line}\n\n` },
		...(i % 50 === 25 ? [{ until: `gate${i}` }] : []),
	]);

	await tell(...steps);
	for (const i of [25, 75]) {
		await shows(`Line ${i} `);
		await until(async () => (await fromEnd()) < 2);
		await page.evaluate(() => window.socket.close());
		await release(`gate${i}`);
	}

	// One who has scrolled away is left there.
	await shows("Line 125 ");
	await log().evaluate((e) => e.scrollBy(0, -600));
	await button("Go to the latest").waitFor();
	const reading = log().getByText("Line 100 ");
	const { y } = await reading.boundingBox();
	await release("gate125");
	await shows("Line 149 ");
	await frames();
	assert.ok(Math.abs((await reading.boundingBox()).y - y) < 2);
	await button("Go to the latest").click();
	await until(async () => (await fromEnd()) < 2);
	assert.deepEqual(
		await log()
			.getByText(/^Line \d/)
			.allTextContents(),
		lines,
	);
});

test("a chat stays at its end while rows take their true heights", async () => {
	const uneven = await m.worktree(repo, "--agent", "scripted");
	const notes = (text) => Array(12).fill({ type: "note", text });

	// One block is shorter than was guessed, and the next far taller.
	await writeChat(m, uneven, [
		...notes("Short"),
		...notes("Tall, and then some. ".repeat(40)),
		...notes("Short"),
		...notes("The last"),
	]);

	// The browser tells of the blocks in no set order.
	for (let i = 0; i < 4; i++) {
		await visit(`new/${project.id}`);
		await log().waitFor({ state: "detached" });
		await visit(`w/${uneven.id}/chat`);
		await shows("Tall, and");
		await frames();
		assert.equal(await button("Go to the latest").count(), 0);
	}
});

test("a long chat opens at its end, and reads right across its pages", async () => {
	const long = await m.worktree(repo, "--agent", "scripted");
	const events = ordinaryTurns(4000);
	const call = { type: "tool", id: "big", title: "Build", kind: "execute" };
	const code = Array.from({ length: 700 }, (_, i) => `# step${i}`).join("\n");
	const found = events.findIndex(({ output }) => output === "output of turn 7");
	const pages = [];

	// The call began some pages before it ended, and the code block is several.
	addTurn(events, 1000, "The last", [
		{ ...call, status: "pending", command: "make everything" },
		...work(6000),
		{ ...call, status: "completed", output: "It is built" },
		...pieces(`Here:\n\n\`\`\`\n${code}\n\`\`\`\n\nThat is all.`),
	]);
	await writeChat(m, long, events);
	page.on("request", (r) => r.url().includes("/chat?") && pages.push(r));
	await visit(`w/${long.id}/chat`);
	await shows("That is all.");
	assert.equal(await log().locator("pre").last().textContent(), code);
	assert.ok(pages.length < 8, `${pages.length} pages`);

	// What is being read stays still while an older page comes.
	const moved = await log().evaluate(async (view) => {
		const blocks = view.querySelector(".blocks");
		const first = blocks.firstElementChild;

		view.scrollTo(0, 0);
		const { top } = first.getBoundingClientRect();

		for (let i = 0; i < 5; i += blocks.firstElementChild === first ? 0 : 1)
			await new Promise(requestAnimationFrame);
		return first.getBoundingClientRect().top - top;
	});
	assert.ok(Math.abs(moved) < 2, `it moved by ${moved}`);

	await button("Go to the latest").click();
	await button("Build").click();
	await shows("It is built");
	await shows("make everything");

	await visit(`w/${long.id}/chat?seq=${found + 1}`);
	const marked = log().locator("[aria-current]");
	await marked.getByText("output of turn 7").waitFor();
	await frames();
	const { y } = await marked.boundingBox();
	assert.ok(y > 100 && y < 700, `it is at ${y}`);
	assert.ok((await log().getByRole("article").count()) < 50);
	await inspect(page, "chat-found");

	await m.ok("archive", long.id);
	await button("Restore").waitFor();
	await page.reload();
	await marked.getByText("output of turn 7").waitFor();
	assert.equal(await page.getByRole("alert").count(), 0);
	await button("Restore").click();
	await say("Back again");
	await shows("Heard: Back again");
});

test("a message that waits shows at the end, however long ago it was sent", async () => {
	const busy = await m.worktree(repo, "--agent", "scripted");
	const events = addTurn([], 1, "First", [
		{ type: "user", text: "And then this" },
		...work(2000),
	]);

	events.at(-1).queued = 1;
	await writeChat(m, busy, events);
	await visit(`w/${busy.id}/chat`);
	await shows("And then this");
	await until(async () => (await fromEnd()) < 2);
});

test("variants start from uncommitted work, and a failed setup is run again", async () => {
	await m.write(`${repo}/toyon.json`, '{ "setup": "test -e mended" }');
	await m.write(`${repo}/notes.txt`, "mine");
	await m.ok("open", "--yes", "--no-browser", repo);
	await visit(`new/${project.id}`);
	await choose("Start:", "With my uncommitted work");
	await choose("Variants:", "2 variants");
	await choose("Mode:", "Ask");
	await box().fill("Try it twice");
	await box().press("Enter");
	await button("Run setup again").waitFor();
	await shows("Heard: Try it twice");
	await inspect(page, "chat-setup-failed");

	const made = (await m.json("ls")).filter(({ group }) => group);
	assert.deepEqual(
		made.map(({ mode }) => mode),
		["ask", "ask"],
	);
	attend(made.find(({ id }) => page.url().includes(id)));
	assert.equal(await fs.readFile(`${w.path}/notes.txt`, "utf8"), "mine");
	await m.ok("wait", w.id);
	assert.equal((await m.ctl(["setup", w.id])).code, 1);
	await button("Trust…").click();
	await inspect(page, "chat-setup-trust");
	await release("mended");
	await button("Trust and run").click();
	await until(async () => !(await show()).setupFailed);
	await button("Run setup again").waitFor({ state: "detached" });
});

test("another agent's message is marked, under the worktree's plan", async () => {
	const piece = { title: "Tax", text: `Add tax. ${HOSTILE}\u202e`, to: "new" };

	await m.ok("mode", w.id, "auto");
	await tell({ mcp: "handoff", input: { plan: "Split it", pieces: [piece] } });
	const card = await until(async () => (await m.json("cards", w.id))[0]);
	await m.ok("answer", card.id, "approve");
	attend((await m.json("ls")).find(({ title }) => title === "Tax"));
	await visit(`w/${w.id}/chat`);

	const theirs = log().getByRole("article", { name: "Another agent" });
	await theirs.getByRole("link", { name: "Try it twice" }).waitFor();
	await theirs.getByText("U+202E").waitFor();
	await button("This worktree’s plan").click();
	await page.locator(".plan-text").getByText("Add tax.").waitFor();
	await inspect(page, "chat-handed");
});

test("what the policy forbids is not offered, and its file is named", async () => {
	const file = "/etc/toyon/policy.json";
	const allow = log().getByRole("button", { name: "Allow" });

	await atRest();
	await m.sh(w.id, "curl -s http://three.test");
	await allow.waitFor();
	await fs.writeFile(file, '{ "autoMode": false, "allowedHosts": [] }', {
		mode: 0o644,
	});
	await log().locator(".refusal").getByText(file).waitFor();
	assert.equal(await allow.count(), 0);

	await button("Mode: Ask").click();
	assert.ok(await page.getByRole("menuitemradio", { name: file }).isDisabled());
});
