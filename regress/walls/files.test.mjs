// What a sandbox can see and change of the machine's files (S1, S5, S7).

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { after, test } from "node:test";
import { isRoot, machine } from "../lib/machine.mjs";
import { beside, both, graft, quote, sandbox } from "./walls.mjs";

const m = await machine();
after(() => m.close());

await m.write(".toyon/agents.json", "{}\n");
const repo = await m.repo();
const w = await m.worktree(repo);
const sibling = await m.worktree(repo);
const stranger = await m.worktree(await m.repo());
const [agent, work] = both(m, w);
const CACHE = '"$(dirname "$npm_config_cache")"';

test("the worktree, its git directory, temp and the cache are writable", async () => {
	for (const box of [agent, work])
		for (const dir of [".", beside(w, "git"), "/tmp", "/var/tmp", CACHE])
			await box.can(`echo x >${dir}/mark && rm ${dir}/mark`);
});

test("files move and link between folders", async () => {
	await work.can("mkdir -p a/b c && : >a/b/f && ln a/b/f c/g && rm -r a c");
	await work.can(
		`mkdir /tmp/a ~/a && : >/tmp/f && : >~/f && node -e '
		for (const top of ["/tmp", process.env.HOME])
			fs.renameSync(top + "/f", top + "/a/f")'`,
	);
});

test("nothing else of the machine's is writable", async () => {
	const places = ["", "/usr", "/etc", "/opt", "/var", "/run", "/dev", m.dir];

	for (const box of [agent, work])
		await box.cannot(
			...[...places, repo, m.toyonHome, beside(w, "etc"), beside(w, "")].map(
				(dir) => `echo x >${dir}/mark`,
			),
			"echo x >>/etc/hosts",
			"echo x >/run/toyon/mark",
		);
});

test("the home is a stand-in, whose writes reach nobody", async () => {
	await m.write(".ssh/id_ed25519", "decoy key\n");
	for (const box of [agent, work]) {
		assert.equal(await box.can('echo "$HOME"'), m.home);
		await box.cannot("cat ~/.ssh/id_ed25519", "cat ~/.bashrc");
		await box.can("echo x >~/.bashrc && cat ~/.bashrc");
	}
	assert.ok(!existsSync(`${m.home}/.bashrc`));
});

test("the stand-in home has a bounded size", async () => {
	const kilobytes = await work.can("df -k --output=size ~ | tail -1");

	assert.equal(Number(kilobytes), 1024 * 1024);
});

test("the token, agents.json and the daemon's state are closed", async () => {
	for (const name of ["token", "agents.json", "daemon.log", "control"]) {
		const file = `${m.toyonHome}/${name}`;

		assert.ok(existsSync(file));
		for (const box of [agent, work])
			await box.cannot(`ls ${file}`, `echo x >>${file}`);
	}
	await agent.cannot(`ls ${m.toyonHome}/state`);
});

test("a link in the worktree leads nowhere new", async () => {
	await work.can(`ln -s ${m.toyonHome}/token to-token; ln -s README.md near`);
	await agent.can("cat near");
	await agent.cannot("cat to-token", `cat /proc/1/root${m.toyonHome}/token`);
	await work.can("rm to-token near");
});

test("other worktrees and the main checkout are hidden", async () => {
	for (const box of [agent, work]) {
		await box.can(`cat ${w.path}/README.md`);
		for (const dir of [sibling.path, stranger.path, repo, stranger.project])
			await box.cannot(`cat ${dir}/README.md`);
	}
});

test("the shared .git lends its objects, and nothing more", async () => {
	for (const box of [agent, work]) {
		assert.equal(await box.can(`ls ${repo}/.git`), "objects");
		await box.can("git cat-file -e HEAD:README.md");
		await box.cannot(
			`echo x >${repo}/.git/objects/mark`,
			`echo x >${repo}/.git/config`,
			`mkdir ${repo}/.git/hooks`,
		);
	}
});

test("temp belongs to the worktree and the cache to the project", async () => {
	const name = `mark-${w.id}`;

	await work.can(`echo x >/tmp/${name}; echo x >${CACHE}/${name}`);
	await agent.can(`cat /tmp/${name}`);
	assert.ok(!existsSync(`/tmp/${name}`));
	await sandbox(m, sibling).cannot(`cat /tmp/${name}`);
	await sandbox(m, sibling).can(`cat ${CACHE}/${name}`);
	await sandbox(m, stranger).cannot(`cat ${m.toyonHome}/caches/*/${name}`);
});

test("the agent's state and the chats are for the agent alone", async () => {
	const login = `${beside(w, "agent")}/login`;

	await agent.can(`echo x >${login}`);
	await work.cannot(`cat ${login}`);
	await sandbox(m, sibling, true).cannot(`cat ${login}`);

	for (const { transcript } of [sibling, stranger])
		await fs.appendFile(transcript, "").catch(() => m.write(transcript, ""));
	await agent.can(`cat ${sibling.transcript}`);
	await agent.cannot(
		`echo x >>${sibling.transcript}`,
		`cat ${stranger.transcript}`,
	);
	await work.cannot(`cat ${sibling.transcript}`);
});

test("/etc is shown, less what may hold secrets", async () => {
	await fs.writeFile("/etc/decoy.conf", "plain\n");
	await fs.writeFile("/etc/decoy.keytab", "secret\n");
	await fs.rm("/etc/gitconfig", { force: true });
	await fs.writeFile("/etc/gitconfig", "[http]\nextraHeader = secret\n");
	await m.ok("restart");
	await work.cannot("git config http.extraHeader");
	await work.can("cat /etc/decoy.conf /etc/passwd");
	await work.cannot("cat /etc/decoy.keytab", "ls /etc/ssl/private");
	await work.can('getent hosts "$(uname -n)"');
});

test("a new resolv.conf on the machine leaves the sandbox's alone", async () => {
	await work.can("true");
	await fs.writeFile("/etc/resolv.new", "nameserver 127.0.0.1\n");
	await fs.rename("/etc/resolv.new", "/etc/resolv.conf");
	assert.equal(await work.can("cat /etc/resolv.conf"), "nameserver 127.0.0.53");
});

test("a worktree whose folder has gone says so", async () => {
	const lost = await m.worktree(repo);

	await m.api("POST", `/worktrees/${lost.id}/sleep`);
	await fs.rm(lost.path, { recursive: true });
	const { code, stderr } = await m.sh(lost.id, "true");
	assert.equal(code, 1);
	assert.match(stderr, /has gone/);
});

test("a worktree whose folder is unreadable says so", {
	skip: isRoot && "root reads any folder",
}, async () => {
	const shut = await m.worktree(repo);

	await m.api("POST", `/worktrees/${shut.id}/sleep`);
	await fs.chmod(shut.path, 0);
	const { code, stderr } = await m.sh(shut.id, "true");
	await fs.chmod(shut.path, 0o755);
	assert.equal(code, 1);
	assert.match(stderr, /chmod u\+rwx/);
});

test("a home that is a link, a long TOYON_HOME and odd names work", async (t) => {
	const odd = await machine(t);

	await fs.symlink("home", `${odd.dir}/link`);
	odd.env.HOME = `${odd.dir}/link`;
	odd.env.TOYON_HOME = `${odd.home}/${'a "long" name '.repeat(12)}x`;
	await odd.write("secret", "x");
	const tree = await odd.worktree(await odd.repo({ name: "My Projé" }));

	for (const box of both(odd, tree)) {
		assert.equal(await box.can("git config user.name"), "Test User");
		await box.can("cd && cat .gitconfig");
		await box.cannot("cat ~/secret", `cat ${quote(odd.toyonHome)}/token`);
	}
});

test("TOYON_HOME and projects under a shown folder stay hidden", async (t) => {
	const inner = await machine(t);

	await inner.write(`${inner.dir}/opt/tool`, "x");
	await graft(t, `${inner.dir}/opt`, "/opt");
	await fs.chmod("/opt", 0o755);
	inner.env.TOYON_HOME = "/opt/toyon";
	await inner.worktree(await inner.repo({ name: "/opt/another" }));
	const tree = await inner.worktree(await inner.repo({ name: "/opt/project" }));

	for (const box of both(inner, tree)) {
		await box.can("cat /opt/tool && git log");
		await box.cannot(
			"ls /opt/toyon/token",
			"cat /opt/project/README.md",
			"cat /opt/another/README.md",
		);
	}
	await inner.ok("stop");
});

test("a link left in /tmp cannot steer the mounts under it", async (t) => {
	const inner = await machine(t);
	const top = await fs.mkdtemp("/var/tmp/toyon-test.");
	const lure = `${inner.dir}/lure`;

	t.after(() => fs.rm(top, { recursive: true }));
	inner.env.TOYON_HOME = `${top}/toyon`;
	const tree = await inner.worktree(await inner.repo({ name: `${top}/repo` }));
	const point = beside(tree, `tmp/${top.split("/").pop()}`);

	await inner.ok("stop");
	await fs.mkdir(lure);
	await fs.rm(point, { recursive: true });
	await fs.symlink(lure, point);
	for (const box of both(inner, tree)) {
		await box.can("cat README.md && echo x >/var/tmp/mark");
		await box.cannot(
			`mv ${top} ${top}.moved`,
			`echo x >${top}/toyon/token`,
			`echo x >${top}/repo/README.md`,
		);
	}
	assert.deepEqual(await fs.readdir(lure), []);
	await inner.ok("stop");
});
