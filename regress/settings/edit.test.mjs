// Starting a file of settings from the guess, and saving it through the API.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bin } from "../lib/machine.mjs";
import { shared } from "./support.mjs";

const m = await shared();
const save = (path, text, was) =>
	m.api("PUT", "/settings", { body: { path, text, was } });
const saved = (repo, file = "toyon.json") =>
	fs.readFileSync(`${repo}/${file}`, "utf8");

async function opened(...args) {
	const repo = await m.project(...args);

	await m.ok("open", "--yes", "--no-browser", repo);
	return repo;
}

test("the guess, sent to toyon.json, changes nothing", async () => {
	const cwd = await opened({ "go.mod": "module a\n" });

	await m.run(["sh", "-c", `${bin}/toyonctl settings >toyon.json`], { cwd });
	assert.equal(JSON.parse(saved(cwd)).check, "go test ./...");
	assert.equal(await m.offer(cwd), null);
});

test("what is saved counts only once it is approved", async () => {
	const repo = await opened({ "README.md": "" });
	const text = '{ "check": "true" } // mine\n';
	const { body } = await save(repo, text);

	assert.equal(saved(repo), text);
	assert.equal(body.settings, null);
	assert.match(body.card.text, /Check, before landing:\n.*true/);
});

test("a mistake, or another's edit, leaves the file as it was", async () => {
	const file = ".toyon/settings.json";
	const repo = await opened({ [file]: "{}" });

	const mistaken = await save(repo, '{\n"chek": "true" }', "{}");
	assert.match(mistaken.body.error, /^\.toyon\/settings.json:2: "chek"/);
	for (const was of [undefined, "{ }"])
		assert.match((await save(repo, "{\n}", was)).body.error, /has changed/);
	assert.equal(saved(repo, file), "{}");

	assert.equal((await save(repo, "{\n}", "{}")).status, 200);
	assert.equal(saved(repo, file), "{\n}");
});

test("no link leads a save out of the project", async () => {
	const outside = await m.write("outside/settings.json", "{}");

	for (const [link, target] of [
		["toyon.json", outside],
		[".toyon", `${m.home}/outside`],
	]) {
		const repo = await opened({ "README.md": "" });

		fs.symlinkSync(target, `${repo}/${link}`);
		assert.match((await save(repo, "{ }", "{}")).body.error, /link|denied/);
	}
	assert.equal(fs.readFileSync(outside, "utf8"), "{}");
});
