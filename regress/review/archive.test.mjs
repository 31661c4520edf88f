// Archiving, restoring, and searching the chats.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { test } from "node:test";
import { commit, read, refused, swept } from "../git/repo.mjs";
import { only, said, script, turn } from "../lib/agents.mjs";
import { until } from "../lib/machine.mjs";
import { scriptedMachine } from "../lib/scripted.mjs";
import { assertSound, contents, project, worktree } from "./support.mjs";

const m = await scriptedMachine();

const repo = await project(m, {
	".gitattributes": "*.txt text=auto\n",
	".gitignore": ".env\nnode_modules/\ndata/\n",
	a: "a\n",
	"src/b": "b\n",
});
const GIT_STATE = `git status --porcelain=2 --branch; git stash list
	git for-each-ref refs/heads; git diff --cached`;

async function roundTrip(w, project = repo) {
	await m.ok("archive", w.id);
	await m.git(project, "gc", "-q", "--prune=now");
	await m.git(project, "worktree", "prune");
	await m.ok("restore", w.id);
}

test("an archive keeps all work and the chat, and frees the disk", async () => {
	const w = await worktree(m, repo, "--title", "Everything");

	await turn(m, w.id, script({ say: "A mar" }, { say: "zipan Éclair" }));
	await w.sh(String.raw`echo c >c; git add c; git commit -qm c
		git switch -qc side; echo s >s; git add s; git commit -qm s; git switch -q -
		echo stashed >a; git stash -q; echo staged >a; git add a; echo more >>a
		git update-index --assume-unchanged c; echo hidden >c; rm src/b
		printf 'dos\r\n' >dos.txt; echo key >key; chmod 600 key; ln -s a link
		echo '#!' >run; chmod +x run; echo SECRET=1 >.env; mkdir data empty
		echo rows >data/db; git init -q bare; echo x >bare/x; git init -q nested
		(cd nested; echo n >n; git add n; git commit -qm n; echo dirty >n)
		mkdir -m 700 private; echo p >private/p
		mkdir -p node_modules/x; head -c 4000000 /dev/zero | tee large >node_modules/x/y`);
	await fs.writeFile(`${w.path}/.mcp.json`, "mine");
	// Toyon holds this index's lock while it follows those commits.
	await until(
		async () => (await m.run(["git", "-C", w.path, "add", "run"])).code === 0,
	);
	const { "node_modules/x/y": _, ...files } = await contents(w.path);
	const git = await w.sh(GIT_STATE);
	const outside = await m.git(w.path, "diff", "--cached");

	assert.equal((await m.json("archive", w.id)).state, "archived");
	await swept(w);
	await m.ok("restart");
	const du = await m.run(["du", "-sk", `${m.toyonHome}/worktrees/${w.id}`]);
	assert.ok(Number.parseInt(du.stdout, 10) < 2000, du.stdout);
	assert.ok(!existsSync(w.path));
	assert.doesNotMatch(await m.git(repo, "worktree", "list"), RegExp(w.id));
	assert.deepEqual(await m.json("ls"), []);
	assert.equal((await m.json("ls", "--all")).length, 1);
	assert.match(await m.ok("changes", w.id), /large/);
	await refused(m, ["send", w.id, "Hello"], /toyonctl restore/);
	await refused(m, ["rm", w.id], /has not landed/);

	for (const text of ["MARZIPAN", "éclair"]) {
		const [{ id, matches }] = await m.json("search", text);
		assert.deepEqual([id, matches[0].text], [w.id, "A marzipan Éclair"]);
	}
	assert.equal((await m.json("search", "everyth")).length, 1);
	assert.deepEqual(await m.json("search", "nougat"), []);

	await m.git(repo, "gc", "-q", "--prune=now");
	await m.ok("restore", w.id);
	assert.deepEqual(await contents(w.path), files);
	assert.ok(existsSync(`${w.path}/empty`));
	assert.equal((await fs.stat(`${w.path}/private`)).mode & 0o777, 0o700);
	assert.equal(await read(`${w.path}/.mcp.json`), "mine");
	assert.equal(await w.sh(GIT_STATE), git);
	assert.equal(await m.git(w.path, "diff", "--cached"), outside);
	await w.sh("git fsck --no-dangling; git stash show -p | grep stashed");
	await assertSound(m, repo);

	const events = await turn(m, w.id, "Again");
	assert.match(said(events), /Again/);
	assert.deepEqual(only(events, "note"), []);
	await refused(m, ["restore", w.id], /not archived/);
});

test("a search finds text however JSON spells it, and only in what was said", async () => {
	const w = await worktree(m, repo);
	const pieces = ["A pra", 'line, "gan', 'ache"\tand ', "fudge"];

	await turn(
		m,
		w.id,
		script({ think: "toffee" }, ...pieces.map((say) => ({ say })), {
			run: String.raw`echo car''amel 'a\b'`,
		}),
	);
	for (const text of ["praline", '"GANACHE"\tand fudge', "car''amel", "'a\\b'"])
		assert.equal((await m.json("search", text)).length, 1, text);
	for (const text of ["toffee", "caramel", "end_turn"])
		assert.deepEqual(await m.json("search", text), [], text);
});

test("a rebase half done goes on after a restore", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo ours >a; git commit -qam ours");
	await w.sh(`git switch -qc other main; echo theirs >a; git commit -qam theirs
		git switch -q -; git rebase other || true`);
	await roundTrip(w);
	await w.sh(`grep '<<<' a; echo both >a; git add a
		GIT_EDITOR=true git rebase --continue`);

	await m.git(w.path, "switch", "-q", "--detach");
	await refused(m, ["archive", w.id], /switch back first/);
});

test("rm takes an archive only once its work has landed", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo x >x");
	await m.ok("archive", w.id);
	await refused(m, ["rm", w.id], /uncommitted/);
	await m.ok("restore", w.id);
	await m.ok("commit", w.id);
	await m.ok("archive", w.id);
	await refused(m, ["rm", w.id], /commits on its branch/);

	await m.git(repo, "merge", "-q", w.branch);
	await m.ok("rm", w.id);
	assert.doesNotMatch(await m.git(repo, "for-each-ref"), RegExp(w.id));
});

test("the branch may be deleted or moved meanwhile", async () => {
	const w = await worktree(m, repo);

	await w.sh("echo y >y; git add y; git commit -qm y; echo loose >loose");
	await m.ok("archive", w.id);
	await m.git(repo, "branch", "-D", w.branch);
	await m.git(repo, "gc", "-q", "--prune=now");
	await m.ok("restore", w.id);

	await m.ok("archive", w.id);
	await m.git(repo, "switch", "-q", w.branch);
	await commit(m, repo, { y: "mine\n" });
	await refused(m, ["restore", w.id], /is checked out in/);
	await m.git(repo, "switch", "-q", "main");
	await m.ok("restore", w.id);

	assert.equal(await read(`${w.path}/y`), "mine\n");
	assert.equal(await w.sh("git status --porcelain"), "?? loose");
	assert.equal(await m.git(w.path, "status", "--porcelain"), "?? loose");
});

test("a restore that fails half way can be run again", async () => {
	const w = await worktree(m, repo);
	const broken = `${m.toyonHome}/worktrees/${w.id}/git/toyon-index`;

	await w.sh("echo z >z");
	const files = await contents(w.path);
	await m.ok("archive", w.id);
	await fs.mkdir(broken);
	await refused(m, ["restore", w.id], /toyon-index/);
	await fs.rmdir(broken);
	await m.ok("restore", w.id);
	assert.deepEqual(await contents(w.path), files);
});

test("large files and a submodule's commits are kept", async () => {
	const library = await m.repo();
	const app = await m.repo();

	await m.git(app, "lfs", "install", "--local");
	await m.git(app, "lfs", "track", "*.bin");
	await m.git(
		...[app, "-c", "protocol.file.allow=always"],
		...["submodule", "add", "-q", library, "lib"],
	);
	await commit(m, app, { "old.bin": "old\n" });
	await m.ok("open", "--yes", "--no-browser", app);
	const w = await worktree(m, app);

	await w.sh(`echo new >new.bin; cd lib; echo l >l; git add l
		git commit -qm inner; echo dirty >>l`);
	const files = await contents(w.path);
	await roundTrip(w, app);
	assert.deepEqual(await contents(w.path), files);
	assert.equal(await w.sh("git -C lib log -1 --format=%s"), "inner");
});

test("archiving runs the teardown, and restoring the setup", async () => {
	const settings = {
		setup: ["mkdir node_modules; echo setup >>log; echo A=1 >.env"],
		teardown: ["test -d node_modules && echo teardown >>log"],
	};
	const app = await project(m, {
		".gitignore": "node_modules\n.env\n",
		"toyon.json": JSON.stringify(settings),
	});
	const w = await worktree(m, app);

	await m.ok("wait", w.id);
	await w.sh("echo B=2 >>.env");
	await roundTrip(w, app);
	await m.ok("wait", w.id);
	assert.equal(await read(`${w.path}/log`), "setup\nteardown\nsetup\n");
	assert.equal(await read(`${w.path}/.env`), "A=1\nB=2\n");
	assert.ok(existsSync(`${w.path}/node_modules`));
});

test("the changes can be read all through an archive", async () => {
	const w = await worktree(m, repo);
	const refusals = [];
	let archiving = true;

	await w.sh("echo more >a");
	const readers = [1, 2, 3].map(async () => {
		while (archiving) {
			const { body } = await m.api("GET", `/worktrees/${w.id}/changes`);

			if (body.total !== 1) refusals.push(body);
		}
	});
	await m.ok("archive", w.id).finally(() => {
		archiving = false;
	});
	await Promise.all(readers);
	assert.deepEqual(refusals, []);
});

test("an archive names the folders that go, and keeps packages that were edited", async () => {
	const w = await worktree(m, repo);

	await w.sh(`for d in . src; do mkdir -p $d/node_modules/p $d/node_modules/.cache
		touch -d '2 days ago' $d/node_modules/p/index.js
		touch -d yesterday $d/node_modules/.package-lock.json
		touch $d/node_modules/.cache/c; done; echo edit >src/node_modules/p/index.js`);
	const { stderr } = await m.ctl(["archive", w.id]);

	assert.match(stderr, /deletes node_modules, .*edits/);
	assert.match(stderr, /src\/node_modules\/p\/index.js has changed/);
	assert.match(said(await m.events(w.id), "note"), /deletes node_modules/);
	await m.ok("restore", w.id);
	await w.sh("test ! -e node_modules; grep edit src/node_modules/p/index.js");
});
