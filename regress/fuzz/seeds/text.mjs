// Inputs that are text, or pieces of text.

const json = (value) => JSON.stringify(value, null, 1);
const pieces = (...all) => all.join("\n~~\n");

export const hosts = [
	"*.a.test\nB.a.test.:443\nb.a.test\n443\nhttps://u:p@a.test:8/x",
	"*:80\n[2001:DB8::1]\n[::ffff:1.2.3.4]\n80\nhttp://127.0.0.1",
];

export const settings = [
	pieces(
		json({
			setup: ["a", "b"],
			teardown: "c",
			env: { A: "$TOYON_WORKTREE-$B", B: "$$" },
			run: { web: "d", db: { cmd: "e", sandbox: false } },
			preview: "web",
			check: "f",
			land: { route: "pr", method: "squash" },
			afterLand: ["g", { cmd: "h", sandbox: false }],
			allow: { hosts: ["a.test"], read: "~/a", write: "/b", env: "C" },
		}),
		'\ufeff{ // mine\n "run": { "db": null, }, /* too */ "check": null }',
	),
];

export const guess = [
	pieces(
		`package.json\n${json({ packageManager: "pnpm@9", workspaces: ["a"], scripts: { dev: "vite", test: "a", lint: "b" }, devDependencies: { vite: "1" } })}`,
		"Procfile.dev\nweb: a\ncss: b",
	),
	pieces(
		"manage.py\n",
		"requirements.txt\ndjango",
		"pyproject.toml\n[tool.poetry]",
	),
	pieces("go.mod\n", "Cargo.toml\naxum", "Gemfile\n", "index.html\n"),
	pieces('package.json\n{"scripts":{"start":"next dev"}}', "yarn.lock\n"),
];

export const agents = [
	json({
		claude: { env: { ANTHROPIC_BASE_URL: "https://a.test" } },
		mine: {
			name: "M",
			command: "~/bin/m",
			args: ["a"],
			hosts: ["b.test"],
			read: ["/c"],
		},
	}),
];

export const envfile = [
	'export DATABASE_URL="postgres://u:p@localhost:5432/a?b" # c\nDB_HOST=db\r\nDB_PORT=\'5\'\nA="x\\n\ny"\nDB_NAME=a\nR=redis://[::1]',
];

export const sieve = [
	"0registry=$URL\n@a:registry = $URL ; b\n//r.test/:_authToken=$URL\n",
	"1[global]\nregistry = $URL\n  $URL\ncafile: /a\n",
	'2[install]\nregistry = { url = "$URL", token = "$URL" }\nscopes."a" = [\n"$URL"]\n',
	'3npmScopes:\n  a:\n    npmRegistryServer: "$URL"\n    npmAuthToken: $URL\n',
];

export const policy = [
	pieces(
		json({
			agents: ["claude"],
			allowedHosts: ["*.test"],
			remote: "tailscale",
			updates: false,
		}),
		json({
			agents: ["codex"],
			allowedHosts: ["a.test:443"],
			remote: "off",
			deploy: true,
		}),
	),
];

export const plist = [
	'<?xml version="1.0"?><plist><dict><key>agents</key><array><string>a&amp;b</string></array><key>deploy</key><false/></dict></plist>',
	"<plist><dict><key>remote</key><string>tailscale</string><key>a</key><integer>1</integer></dict></plist>",
	Buffer.concat([
		Buffer.from("bplist00\xd1\x01\x02\x56deploy\x08\x08\x0b\x12", "latin1"),
		Buffer.from([0, 0, 0, 0, 0, 0, 1, 1]),
		...[3, 0, 19].map((n) => Buffer.from([0, 0, 0, 0, 0, 0, 0, n])),
	]),
];

const [A, B] = ["a", "b"].map((digit) => digit.repeat(40));
const raw = (status, ...paths) =>
	`:100644 100755 ${A} ${B} ${status}\0${paths.join("\0")}\0`;
const LISTING = `--numstat\n${raw("M", ".mcp.json")}${raw("R90", "a", "b")}1\t2\t.mcp.json\0-\t-\t\0a\0b\0`;
const job = (line, ...all) => `${line}\n${pieces(...all)}`;
const moved = [`rev-parse\n${B}\n`, `diff-tree\n${raw("M", "a")}`];

const tips = (...ids) =>
	ids.map((id) => `for-each-ref\n${id && `refs/heads/one ${id}`}\n`);

export const git = [
	job(
		"sync",
		...tips(A, B, ""),
		"!--is-ancestor\n",
		"!--is-ancestor\n",
		`merge-tree\n${A}\0`,
		...moved,
	),
	job("sync", ...tips(A, "", ""), "rev-list\n--evil\n"),
	job("checkpoint 1", `write-tree\n${B}\n`),
	job("rescue", `write-tree\n${B}\n`, `--walk-reflogs\n${A}\n`),
	job("changes range a..b 0 50", LISTING),
	job("changes work - 0 50", ...moved, "merge-base\n--evil\n", LISTING),
	job(
		"hunks range a..b 0 50 0 -",
		LISTING,
		"diff\n--- a\n@@ -1,2 +1,2 @@ f\n a\n-b\n+c\n\\ No newline\n",
	),
	job("commits 0 50", `rev-list\n${A}\0Me\0${1e9}\0Subject\0\n`),
	job("files a 0 50", "ls-files\nH a\0? b/a\0R a\0S --evil\0"),
	job("grep a", "grep\nb\x001\0a line\n--evil\x002\0a\n"),
	job(
		"sync",
		...moved,
		`for-each-ref\n${A} refs/heads/main\n`,
		`rev-list\n${A} --evil\n`,
		`merge-tree\n${A}\0a\0`,
	),
	job(
		"commit Message",
		`ls-files\n100644 ${A} 2\ta\0`,
		`diff-files\n${raw("M", "a")}`,
	),
	job(
		"rescue",
		`--walk-reflogs\n${A}\n`,
		`for-each-ref\n${B} refs/heads/--evil\n`,
		"write-tree\n--evil\n",
	),
	job("remove 0", "--cached\na\n", `rev-list\n${A}\n`),
	job("checkpoint 1", "status\n?? a\0!! b/\0", ...moved),
	job("checkpoints", `for-each-ref\nrefs/toyon/one/before/1 ${A} 1\n`),
	job(
		"hooks",
		"config\nlocal\0core.hookspath\n.husky\0",
		`ls-tree\n100755 blob ${A}\ta\0`,
	),
	job("shelve", "status\n!! a\0", ...moved),
	job(
		"settings",
		'config\nglobal\0user.name\nMe\0local\0url.a.b.insteadof\n"\0',
	),
];

export const paths = [
	"a/b/../c\na\nab @/p\np\nc ../..\npc",
	"./l//x/..\nl m\nm l",
	"/proc/self/cwd/a\n",
];

export const command = [
	"A=b env -u C timeout 5 git -C d 'pu'sh 2>&1 | cat",
	'cat <<-E\n\ta\nE\necho "$(gh pr list)" `git branch -D a` $((1)) # b',
	"bash -euo pipefail -c $'eval git\\ worktree'; (git update-ref -d refs/heads/a)",
];

export const text = [
	"a\u001b[31m\u202e\u200b\u009b\u{1f600}\t\r\n1\n2\n~~\n1\n3\n",
	"open '/home/me/.cache/a': Read-only file system\nEACCES /home/me/app/b\n",
];
