// Looking at a worktree's changes and files, and commenting on them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { read, refused } from "../git/repo.mjs";
import { only, said } from "../lib/agents.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { project, worktree } from "./support.mjs";

const m = await scriptedMachine();

const numbers = Array.from({ length: 40 }, (_, i) => `${i + 1}\n`).join("");
const repo = await project(m, {
	".gitignore": "ignored\n",
	"count.txt": numbers,
	"gone.txt": "gone\n",
	"old.txt": "a file that keeps its text\n",
});
const w = await worktree(m, repo);
const paths = ({ files }) => files.map(({ path }) => path);

test("changes have renames, binary files and odd names", async () => {
	await w.turn("sed -i 's/^2$/two/; s/^39$/x/' count.txt; git commit -qam Two");
	await w.turn(String.raw`git mv old.txt new.txt; rm gone.txt; touch ignored
		printf '\0\1' >bin; printf last >':(top)a
	b *'; echo odd >"$(printf 'z\377')"; echo {} >toyon.json`);

	const { files, callouts } = await m.json("changes", w.id);
	assert.deepEqual(
		files.map((f) => [f.path, f.status, f.oldPath, f.binary, f.added]),
		[
			[":(top)a\n\tb *", "added", null, false, 1],
			["bin", "added", null, true, 0],
			["count.txt", "modified", null, false, 2],
			["gone.txt", "deleted", null, false, 0],
			["new.txt", "renamed", "old.txt", false, 0],
			["toyon.json", "added", null, false, 1],
			["z\ufffd", "added", null, false, 1],
		],
	);
	assert.deepEqual(callouts, ["toyon.json"]);
	assert.match(await m.ok("ls"), /7 files \+5 -3/);
	assert.match(await m.ok("changes", w.id), /old.txt -> new.txt/);

	const lines = async (query) => (await w.get(`hunks?${query}`)).hunks[0].lines;
	assert.deepEqual(await lines("index=6"), [
		{ old: null, new: 1, text: "odd" },
	]);
	assert.equal((await lines("index=0"))[0].noNewline, true);
	assert.deepEqual((await w.get("hunks?path=bin")).hunks, []);
});

test("changes can be had per turn and per commit", async () => {
	const [{ commit, subject }, ...rest] = await m.json("log", w.id);

	assert.deepEqual([subject, rest], ["Two", []]);
	for (const which of [
		["--turn", "1"],
		["--of", commit],
	]) {
		assert.deepEqual(paths(await m.json("changes", w.id, ...which)), [
			"count.txt",
		]);
		assert.doesNotMatch(await m.ok("diff", w.id, ...which), /gone.txt/);
	}

	await w.sh("echo later >later");
	const second = paths(await w.get("changes?turn=2"));
	assert.deepEqual([second.length, second.includes("later")], [6, false]);
	await refused(m, ["changes", w.id, "--turn", "9"], /no checkpoint 9/);
	await refused(m, ["diff", w.id, "--of", "--output=x"], /not a commit/);
});

test("pages of one range stay the same while the work changes", async () => {
	const { range } = await w.get("changes");
	const route = `hunks?range=${range}&path=count.txt`;
	const whole = await w.get(route);

	await w.sh("git checkout -q main count.txt");
	const page = await w.get(`${route}&offset=5&limit=3`);
	assert.deepEqual(
		page.hunks.flatMap(({ lines }) => lines),
		whole.hunks.flatMap(({ lines }) => lines).slice(5, 8),
	);
	assert.deepEqual([page.total, page.hunks.length], [12, 2]);
	assert.deepEqual(page.hunks[1].lines[0], { old: 36, new: 36, text: "36" });
	assert.deepEqual(
		paths(await w.get(`changes?range=${range}&offset=2&limit=1`)),
		["count.txt"],
	);
});

test("comments outlast a restart and go as one message", async () => {
	await m.ok("comment", w.id, "count.txt:2", "Use a digit.");
	await m.ok("comment", w.id, "bin:1", "Never mind.");
	await w.ask("POST", "comments", {
		...{ path: "gone.txt", line: 1, old: true },
		...{ quote: "gone", text: "Keep this." },
	});
	await m.ok("comments", w.id, "drop", "2");
	await m.ok("restart");

	await m.ok("comments", w.id, "send");
	await m.ok("wait", w.id);
	const events = await m.events(w.id);
	const sent = only(events, "user").slice(2);

	assert.equal(sent.length, 1);
	assert.match(
		sent[0].text,
		/count.txt:2\nUse a digit.\n\ngone.txt:1 \(before the change\)\n> gone\nKeep this.$/,
	);
	assert.match(said(events), /Keep this/);
	await refused(m, ["comments", w.id, "send"], /no comments/);
});

test("a file is saved only as it was read", async () => {
	const save = (input, ...args) => m.ctl(["save", w.id, ...args], { input });

	assert.equal((await save("#!/bin/sh\n", "a/b/run")).code, 0);
	await w.sh("chmod +x a/b/run");
	const { version, text } = await m.json("cat", w.id, "a/b/run");
	assert.equal(text, "#!/bin/sh\n");

	assert.match((await save("blind", "a/b/run")).stderr, /exists/);
	assert.equal((await save("", "a/b/run", version)).code, 0);
	assert.match((await save("late", "a/b/run", version)).stderr, /has changed/);
	await w.sh("test -x a/b/run; test ! -s a/b/run");

	const raw = await w.ask("GET", "file?path=bin&raw");
	assert.equal(raw.headers["content-type"], "application/octet-stream");
	assert.equal(raw.body, "\0\x01");
	assert.equal((await w.get("file?path=bin")).text, null);
	assert.equal(
		(await w.ask("PUT", "file", { path: "web", text: "x" })).status,
		200,
	);
});

test("no path or link leads out of the worktree", async () => {
	const decoy = await m.write("decoy/secret", "a needle\n");
	const ways = ["out", "dir/secret", "tmp/secret", "../tmp/secret", decoy];

	await w.sh(`ln -s ${decoy} out; ln -s ${m.home}/decoy dir; ln -s /tmp tmp
		echo a needle >/tmp/secret; echo A NEEDLE >plain; ln -s plain in
		echo needle >ignored; mkfifo pipe`);
	assert.equal(await m.ok("cat", w.id, "in"), "A NEEDLE");
	for (const path of ways) {
		await refused(m, ["cat", w.id, path], /leads out/);
		const { body } = await w.ask("PUT", "file", { path, text: "" });
		assert.match(body.error, /leads out/);
	}
	await refused(m, ["cat", w.id, "pipe"], /not a plain file/);
	await refused(m, ["save", w.id, ".claude/settings.json"], /configures/);

	assert.equal(await read(decoy), "a needle\n");
	assert.equal(await m.ok("grep", w.id, "needle"), "plain:1:A NEEDLE");
	assert.deepEqual((await m.json("files", w.id, ".TXT")).sort(), [
		"count.txt",
		"new.txt",
	]);
});

test("reading the status never takes index.lock", async () => {
	const { id, path, sh, get } = await worktree(m, repo);
	const dirs = [`${path}/../git`, `${repo}/.git/worktrees/toyon-${id}`];
	const indexes = () =>
		Promise.all(dirs.map(async (d) => (await fs.stat(`${d}/index`)).ctimeMs));
	const look = () =>
		Promise.all(["changes", "commits", "files", "grep?query=1"].map(get));

	// An index that could be refreshed is left alone, and one that is locked
	// is no obstacle.
	await sh("touch -d yesterday count.txt; echo x >x");
	const before = await indexes();
	await look();
	assert.deepEqual(await indexes(), before);
	for (const dir of dirs) await fs.writeFile(`${dir}/index.lock`, "");
	assert.deepEqual(paths((await look())[0]), ["x"]);
	for (const dir of dirs) await fs.rm(`${dir}/index.lock`);

	let rebased = false;
	const rebase = sh(`for i in $(seq 50); do
			echo $i >x; git add x; git commit -qm $i
		done; git rebase -q --force-rebase main`).finally(() => {
		rebased = true;
	});
	while (!rebased) await look();
	await rebase;
	assert.equal((await m.json("log", id)).length, 50);
	assert.ok(!existsSync(`${dirs[0]}/index.lock`));
});

test("13,000 files and a 75 MB diff come a page at a time", async () => {
	const big = await worktree(m, repo);

	await big.turn(`mkdir many; (cd many; seq 13000 | xargs touch)
		yes "$(seq -s ' ' 100)" | head -c 75000000 >big.txt`);
	const chat = await m.ok("chat", big.id);
	assert.ok(chat.length < 20000);

	// The turn's end has measured it, so a first page needs no sandbox.
	const { changes } = await m.json("sleep", big.id);
	assert.equal(changes.files, 13001);
	const page = await big.get("changes?turn=1");
	assert.deepEqual([page.total, page.files.length], [13001, 500]);

	const hunks = await big.get(`hunks?range=${page.range}&path=big.txt`);
	assert.equal(hunks.total, changes.added);
	assert.equal(hunks.hunks[0].lines.length, 500);
	assert.equal((await m.json("changes", big.id)).files.length, 13001);

	// They went into one pack, which a later snapshot does not write again.
	await big.sh("touch more");
	assert.equal((await big.get("changes")).total, 13002);
	assert.match(await big.sh("git count-objects -v"), /^packs: 1$/m);
	assert.equal(
		(await big.get("files?query=many/&limit=1000000")).paths.length,
		13000,
	);
});

test("a file that goes while the changes are gathered fails nothing", async () => {
	const w = await worktree(m, repo);

	// Each time that git reads one file another goes, like a server's scratch.
	await w.sh(`git config filter.brief.clean 'rm -f "$(ls | grep z | head -1)"; cat'
		echo 'kept filter=brief' >.gitattributes; echo a >kept; touch z1 z2 z3`);
	assert.deepEqual(
		(await w.get("changes")).files.map(({ path }) => path),
		[".gitattributes", "kept"],
	);
});

test("a search of the files ends as soon as it has too many matches", async () => {
	const w = await worktree(m, repo);

	// Git would wait for ever at the last folder's attributes.
	await w.sh(`mkdir many z; for n in $(seq 20); do
		yes "$(seq -s ' ' 50) thimble" | head -50 >many/$n; done`);
	const all = await w.get("grep?query=thimble");
	assert.deepEqual([all.matches.length, all.more], [1000, false]);

	await w.sh(`for n in $(seq 21 400); do cp many/1 many/$n; done
		echo thimble >z/last; mkfifo z/.gitattributes`);
	const some = await w.get("grep?query=thimble");
	assert.deepEqual([some.matches.length, some.more], [1000, true]);
});

test("listing uncommitted work reads none of the older history", async () => {
	const old = await project(m, { a: "a\n" });
	const first = await m.git(old, "rev-parse", "HEAD");
	const later = `for n in $(seq 10 30); do
		GIT_COMMITTER_DATE=2035-01-$n"T12:00:00" git commit -q --allow-empty -m $n; done`;

	await m.run(["sh", "-ec", later], { cwd: old });
	const w = await worktree(m, old);

	await fs.rm(`${old}/.git/objects/${first.replace(/../, "$&/")}`);
	await w.sh("echo b >a");
	assert.equal((await w.get("changes")).files[0].status, "modified");
});
