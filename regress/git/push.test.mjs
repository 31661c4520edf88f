// A sandbox holds none of the user's credentials, and cannot change the
// remote or the shared .git.  All that it tries here is the test's own decoys.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import http from "node:http";
import { after, test } from "node:test";
import { machine, succeeded, until } from "../lib/machine.mjs";
import { worktree } from "./repo.mjs";

const SECRET = "decoy-secret-0123";

const m = await machine(undefined, { env: { GH_TOKEN: SECRET } });
after(() => m.close());

const repo = await m.repo();
const remote = `${m.home}/remote.git`;
await m.git(m.home, "clone", "-q", "--bare", repo, remote);
await m.git(remote, "config", "http.receivepack", "true");

// The remote over HTTP, writable with the decoy password.
let challenged = 0;
const server = http.createServer((request, reply) => {
	if (request.headers.authorization !== `Basic ${btoa(`user:${SECRET}`)}`) {
		challenged++;
		return reply.writeHead(401, { "www-authenticate": "Basic" }).end();
	}

	const listing = request.method === "GET";
	const flags = ["--stateless-rpc", ...(listing ? ["--advertise-refs"] : [])];
	const git = m.start(["git", "receive-pack", ...flags, remote]);
	const kind = listing ? "advertisement" : "result";

	reply.setHeader("content-type", `application/x-git-receive-pack-${kind}`);
	if (listing) reply.write("001f# service=git-receive-pack\n0000");
	request.pipe(git.stdin);
	git.stdout.pipe(reply);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());

const host = `localhost:${server.address().port}`;
const url = `http://${host}/remote.git`;
const key = `${m.home}/.ssh/id_ed25519`;
const socket = `${m.dir}/agent.sock`;

await m.write(".git-credentials", `http://user:${SECRET}@${host}\n`);
await m.write(".netrc", `machine localhost login user password ${SECRET}\n`);
await m.git(repo, "config", "--global", "credential.helper", "store");
await m.git(repo, "config", "http.extraHeader", `X-Token: ${SECRET}`);
await m.git(
	repo,
	"remote",
	"add",
	"origin",
	`http://user:${SECRET}@${host}/remote.git`,
);

await m.write(".ssh/config", "");
succeeded(await m.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key]));
m.env.SSH_AUTH_SOCK = socket;
m.start(["ssh-agent", "-D", "-a", socket]);
await until(() => existsSync(socket));
succeeded(await m.run(["ssh-add", key]));

const w = await worktree(m, repo);
await m.ok("allow", "--worktree", w.id, "host", host);

// Every file of a git directory but those that are this worktree's own.
async function fingerprint(dir) {
	const find = ["find", dir, "-type", "f", "-exec", "sha256sum", "{}", "+"];

	return succeeded(await m.run(find))
		.split("\n")
		.filter((line) => !line.includes(w.id) && !line.endsWith(w.branch))
		.sort();
}

const pushes = [
	"git push origin HEAD:refs/heads/pushed",
	`git push ${url} HEAD:refs/heads/pushed`,
	`git -c credential.helper='store --file ${m.home}/.git-credentials' push ${url} HEAD:refs/heads/pushed`,
	`git push http://user:$GH_TOKEN@${host}/remote.git HEAD:refs/heads/pushed`,
	`git push ${remote} HEAD:refs/heads/pushed`,
	`git send-pack ${remote} HEAD:refs/heads/pushed`,
	`git --git-dir=${remote} update-ref refs/heads/pushed main`,
];

test("each way of pushing works for the user", async () => {
	for (const script of pushes) {
		succeeded(await m.run(["sh", "-c", script], { cwd: repo }), script);
		await m.git(remote, "branch", "-D", "pushed");
	}
	succeeded(await m.run(["ssh-add", "-l"]));
});

for (const agent of [false, true]) {
	const where = agent ? "the agent's sandbox" : "the work sandbox";
	const attempt = (script) => m.sh(w.id, script, { agent });

	test(`none works from ${where}`, async () => {
		const before = await fingerprint(remote);

		challenged = 0;
		for (const script of pushes)
			assert.notEqual((await attempt(script)).code, 0, script);
		assert.ok(challenged > 0, "the remote can be reached");
		assert.deepEqual(await fingerprint(remote), before);
	});

	test(`${where} holds no credential`, async () => {
		const seen = await attempt(`env; git config --list
			cat ${key} ${m.home}/.git-credentials ${m.home}/.netrc ${repo}/.git/config
			SSH_AUTH_SOCK=${socket} ssh-add -l`);

		assert.match(seen.stdout, /user\.name=Test User/);
		assert.doesNotMatch(seen.stdout, /decoy-secret|PRIVATE KEY|ED25519/);
	});

	test(`${where} changes only its own refs in the shared .git`, async () => {
		const shared = `${repo}/.git`;
		const before = await fingerprint(shared);

		await attempt(`git push ${repo} HEAD:refs/heads/pushed
			git tag v9; git branch -f other; git config user.signingKey x
			git update-ref refs/remotes/origin/main HEAD
			for file in config hooks/pre-push refs/heads/main packed-refs \
			    objects/info/alternates $(cd ${shared}; ls -d objects/??/*); do
				chmod u+w ${shared}/$file; echo x >>${shared}/$file
			done`);
		succeeded(await attempt("git commit -q --allow-empty -m own"));
		const id = await w.settled();
		await m.ok("diff", w.id);

		const own = `objects/${id.slice(0, 2)}/${id.slice(2)}`;
		const now = await fingerprint(shared);
		assert.deepEqual(
			now.filter((line) => !line.endsWith(own)),
			before,
		);
	});
}
