// The way in: tickets, opening the browser, and finding or cloning a project.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { isRoot, machine, succeeded, until } from "../lib/machine.mjs";

const m = await machine();
after(() => m.close());

const repo = await m.repo({ name: "code/shop" });
const w = await m.worktree(repo);
const status = await m.json("status");
const site = `${status.shortUrl ?? status.url}/`;
const stranger = { headers: { authorization: null } };
const trade = (ticket, options = stranger) =>
	m.api("POST", "/session", { ...options, body: { ticket } });
const fragment = (link) =>
	Object.fromEntries(new URLSearchParams(new URL(link).hash.slice(1)));

// A browser that notes its argument, and then where each visit would send it.
async function openWith(...visits) {
	const notes = `${m.dir}/notes`;
	const BROWSER = await m.write(
		"browser",
		`#!/bin/sh
		visit() { "$@" -s -o /dev/null -w '%{redirect_url}\\n'; }
		{ echo "$1"; ${visits.join("; ")}; } > ${notes}.new
		mv ${notes}.new ${notes}; exit 1`,
		{ mode: 0o755 },
	);

	await fs.rm(notes, { force: true });
	const result = await m.ctl(["open", repo], { env: { BROWSER } });
	const text = await until(() => fs.readFile(notes, "utf8").catch(() => ""));
	return [succeeded(result, "open"), ...text.split("\n")];
}

test("a ticket is traded for the token, once", async () => {
	const { ticket } = (await m.api("POST", "/tickets")).body;
	const foreign = { headers: { origin: "http://example.test" } };

	assert.equal((await m.api("POST", "/tickets", stranger)).status, 401);
	assert.equal((await trade("0".repeat(32))).status, 401);
	assert.equal((await trade("0".repeat(1000))).status, 413);
	assert.equal((await trade(await m.token())).status, 401);
	assert.equal((await trade(ticket, foreign)).status, 403);
	assert.deepEqual((await trade(ticket)).body, { token: await m.token() });
	assert.match((await trade(ticket)).body.error, /has been used/);
});

test("the browser gets a link that is in no process's arguments", async () => {
	const [said, argument, guessed, link, again] = await openWith(
		'visit curl "$(dirname "$1")/"',
		'visit curl "$1"',
		'visit curl "$1"',
	);
	const { ticket, project } = fragment(link);

	assert.deepEqual([guessed, again], ["", ""]);
	assert.ok(link.startsWith(site) && !argument.includes(ticket));
	assert.match(said, /open in your browser/);
	assert.equal(project, (await m.api("GET", "/projects")).body[0].id);
	assert.equal((await trade(ticket)).status, 200);
});

// Only root can be two users.
if (isRoot)
	test("another user who reads the argument gets nothing", async () => {
		const [, , theirs, ours] = await openWith(
			'visit setpriv --reuid 65534 curl "$1"',
			'visit curl "$1"',
		);

		assert.equal(theirs, "");
		assert.ok(ours.startsWith(site));
	});

test("the link is printed if no browser comes", async () => {
	const linkIn = (text) => fragment(/http:\S+/.exec(text)[0]);
	const [said] = await openWith("true");

	assert.equal((await trade(linkIn(said).ticket)).status, 200);
	assert.deepEqual(Object.keys(linkIn(await m.ok())), ["ticket"]);
	assert.equal(linkIn(await m.ok("open", w.id.slice(0, 5))).worktree, w.id);
	assert.match((await m.ctl(["open", "nowhere"])).stderr, /cannot open/);

	const BROWSER = await m.write("never", "#!/bin/sh\n: > ran", { mode: 0o755 });
	const quiet = await m.ctl(["--no-browser", "--json"], { env: { BROWSER } });
	assert.ok(JSON.parse(quiet.stdout).link.startsWith(site));
	assert.ok(!existsSync(`${m.dir}/ran`));
});

test("folders are listed, from the home, with repositories marked", async () => {
	const list = async (path = "") =>
		(await m.api("GET", `/folders?path=${path}`)).body;

	await m.write("code/Notes/a.txt", "");
	await m.write("code/a-file", "");
	await fs.symlink("Notes", `${m.home}/code/linked`);
	assert.deepEqual(await list(), {
		path: m.home,
		parent: m.dir,
		repository: false,
		folders: [{ name: "code", repository: false }],
	});
	assert.deepEqual((await list("~/code")).folders, [
		{ name: "linked", repository: false },
		{ name: "Notes", repository: false },
		{ name: "shop", repository: true },
	]);
	assert.equal((await list(repo)).repository, true);
	assert.equal((await list("/")).parent, null);
	assert.match((await list("/missing")).error, /cannot list \/missing/);
	assert.match((await list("code")).error, /absolute/);
});

test("a URL is cloned into the home, or the folder given", async () => {
	const open = async (body) =>
		(await m.api("POST", "/projects", { body })).body;
	const url = `file://${repo}`;

	assert.equal((await open({ url })).path, `${m.home}/shop`);
	assert.equal((await open({ url, into: m.dir })).path, `${m.dir}/shop`);
	for (const [body, why] of [
		[{ url }, /exists already/],
		[{ url, into: `${m.toyonHome}/chats` }, /Toyon's own/],
		[{ url, path: repo }, /either/],
		[{}, /either/],
		[{ url: "shop" }, /not a repository's URL/],
		[{ url: `${url}/..` }, /not a repository's URL/],
		[{ url: `${url}/gone.git` }, /could not clone/],
	])
		assert.match((await open(body)).error, why);
	assert.ok(!existsSync(`${m.home}/gone`));
});
