// A disk that is out of blocks or of inodes: Toyon's own, or the repository's.
// STEPS is how many amounts of room each command is tried with.

import assert from "node:assert/strict";
import {
	existsSync,
	rmSync,
	statSync,
	truncateSync,
	writeFileSync,
} from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { only, said, script, scriptedAgent, turn } from "../lib/agents.mjs";
import { machine, run, succeeded, until } from "../lib/machine.mjs";
import { faults, read, refused, sh } from "./support.mjs";

const FULL = /No space left on device|is (too )?full/;

const TRIES = Number(process.env.STEPS ?? 1);
let refusals = 0;

const m = await machine();
const disks = { home: `${m.home}/toyon-disk`, repository: `${m.home}/disk` };

for (const disk of Object.values(disks)) {
	const options = "size=16m,nr_inodes=1500";

	await fs.mkdir(disk);
	succeeded(await run(["mount", "-t", "tmpfs", "-o", options, "small", disk]));
}
after(async () => {
	await m.ctl(["stop"]);
	for (const disk of Object.values(disks)) await run(["umount", "-l", disk]);
	await m.close();
});
m.env.TOYON_HOME = `${disks.home}/toyon`;

const BLOCK = 4096;

// Each fills the disk, and then frees so many.
const FILLERS = {
	blocks(folder, room) {
		const all = `${folder}/all`;

		assert.throws(() => writeFileSync(all, Buffer.alloc(17 << 20)), /ENOSPC/);
		truncateSync(all, statSync(all).size - room * BLOCK);
	},
	inodes(folder, room) {
		assert.throws(() => {
			for (let i = 0; ; i++) writeFileSync(`${folder}/${i}`, "");
		}, /ENOSPC/);
		for (let i = 0; i < room; i++) rmSync(`${folder}/${i}`);
	},
};

async function whileFull(disk, lack, action, room = 0) {
	const folder = `${disks[disk]}/filler`;

	await fs.mkdir(folder);
	FILLERS[lack](folder, room);
	try {
		return await action();
	} finally {
		rmSync(folder, { recursive: true });
	}
}

// More than the rest of a block can hold.
const long = (word) => `${word} `.repeat(2000).trim();

test("a first start names the cause", async () => {
	for (const lack of Object.keys(FILLERS))
		await whileFull("home", lack, () => refused(m, ["start"], FULL));
	await m.ok("start");
});

let repo;
let w;

test("a turn is stopped, and its rows come when there is room", async () => {
	await scriptedAgent(m);
	repo = await m.repo({ name: `${disks.repository}/project` });
	w = await m.worktree(repo, "--agent", "scripted");

	const steps = [{ say: "ready" }, { until: "go" }, { say: long("said") }];
	await m.ok("send", w.id, script(...steps, { hang: true }));
	await until(async () => said(await m.events(w.id)) === "ready");
	await m.ok("send", w.id, "queued");
	await whileFull("home", "blocks", async () => {
		await fs.writeFile(`${w.path}/go`, "");
		await refused(m, ["wait", w.id], FULL);
		await refused(m, ["send", w.id, "unstored"], FULL);
	});

	await until(async () => said(await m.events(w.id)).endsWith("queued"));
	await m.ok("wait", w.id);
	const events = await m.events(w.id);
	assert.equal(said(events), `ready${long("said")}Heard: queued`);
	assert.match(only(events, "turn_end")[0].error, FULL);
	assert.ok(events.every(({ seq }, index) => seq === index + 1));
});

test("an answer that cannot be stored leaves its card open", async () => {
	await m.ok("mode", w.id, "ask");
	await turn(m, w.id, script({ run: "echo >ran" }));
	const [card] = await m.json("cards");

	await whileFull("home", "blocks", () =>
		refused(m, ["answer", card.id, "allow", long("why")], FULL),
	);
	assert.deepEqual(await m.json("cards"), [card]);
	assert.ok(!existsSync(`${w.path}/ran`));

	await m.ok("answer", card.id, "allow");
	await m.ok("wait", w.id);
	assert.ok(existsSync(`${w.path}/ran`));
});

// It is done, or refused for the cause.  Each try has one more to spare, so it
// fails at a later write, and the last has all the room.
async function attempt(disk, lack, args, options) {
	let last;

	for (let room = 0; room < TRIES; room++) {
		last = await whileFull(disk, lack, () => m.ctl(args, options), room);
		if (last.code === 0) return last.stdout.trim();
		refusals++;
		if (/is archived, but/.test(last.stderr)) return "";
		assert.match(last.stderr, FULL, `${args}, with ${room}: ${last.stderr}`);
	}
	return succeeded(await m.ctl(args, options), `${args} after ${last.stderr}`);
}

for (const disk of Object.keys(disks))
	for (const lack of Object.keys(FILLERS))
		test(`all goes on after the ${disk} ran out of ${lack}`, async () => {
			const tried = (...args) => attempt(disk, lack, args);
			const name = `${disk}-${lack}`;
			const id = await tried("new", "--project", repo, "--agent", "scripted");
			const { path } = await m.json("show", id);

			await sh(m, id, `echo ${name} >README.md`);
			await tried("allow", "--worktree", id, "host", "kept.example");
			await attempt(disk, lack, ["save", id, name], { input: long(name) });
			await tried("commit", id, "-m", name);
			await sh(m, id, `echo draft >${name}.draft`);
			await whileFull(disk, lack, async () => {
				await m.ctl(["send", id, "hello"]);
				await m.ctl(["wait", id]);
			});
			if (disk === "home")
				await whileFull(disk, lack, () => m.ctl(["restart"]));
			await tried("archive", id);
			await tried("restore", id);
			await tried("land", id, "-m", name);

			assert.match(await m.ok("walls", id), /kept\.example/);
			for (const folder of [repo, path]) {
				assert.equal(await read(`${folder}/README.md`), `${name}\n`);
				assert.equal(await read(`${folder}/${name}`), long(name));
				assert.equal(await read(`${folder}/${name}.draft`), "draft\n");
				assert.equal(await m.git(folder, "status", "--short"), "");
			}
			await tried("rm", id);
			for (const { id, error } of (await m.json("ls", "--all")).slice(1)) {
				assert.match(error, FULL);
				await m.ok("rm", id);
			}
		});

test("nothing is left damaged", async (t) => {
	t.diagnostic(`${refusals} refusals`);
	await m.ok("restart");
	assert.equal(await faults(m), "");
	await m.git(repo, "fsck", "--strict");
});
