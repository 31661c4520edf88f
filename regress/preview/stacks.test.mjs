// Next, a pnpm workspace, and Django on the machine's Postgres, in a browser.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import os from "node:os";
import { after, test } from "node:test";
import { isRoot, machine, root, succeeded, until } from "../lib/machine.mjs";
import { framed, openBrowser, visit, WITH_PACKAGES } from "./browser.mjs";
import { packages, project } from "./support.mjs";

const m = await machine();
const browser = await openBrowser();

after(() => browser.browser().close());
after(() => m.close());

async function worktree(t, settings, files) {
	const w = await m.worktree(await project(m, settings, files));

	t.after(() => m.ok("sleep", w.id));
	await m.ok("wait", w.id);
	return w;
}

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

test("Next runs a server action, reloads after an edit, and can be framed", async (t) => {
	const home = (title) => `import { redirect } from "next/navigation";

		export default async function Home({ searchParams }) {
			async function save() {
				"use server";
				redirect("/?saved=saved");
			}
			return <form action={save}><h1>${title} {(await searchParams).saved}</h1><button>Save</button></form>;
		}`;
	const { id, preview } = await worktree(
		t,
		{ ...WITH_PACKAGES, run: "node_modules/.bin/next dev" },
		{
			".gitignore": "node_modules\n.next\n",
			"package.json": "{}",
			"app/layout.js":
				"export default ({ children }) => <html><body>{children}</body></html>;",
			"app/page.js": home("Before"),
		},
	);
	const page = await browser.newPage();
	const connected = page
		.waitForEvent("websocket")
		.then((socket) => socket.waitForEvent("framereceived"));

	await page.goto(preview);
	await connected;
	await page.click("button");
	await heading(page, "Before saved");
	await m.sh(id, "cat >app/page.js", { input: home("After") });
	await heading(page, "After saved");
	await page.close();

	const {
		frame,
		tell,
		hears,
		page: framer,
	} = await framed(browser, `http://toyon.localhost:${m.port}`, preview);
	await framer
		.frames()[1]
		.waitForFunction(
			() => Object.keys(document.querySelector("h1") ?? {}).length > 0,
		);
	await tell({ toyon: "pick", on: true });
	await hears("picking");
	await frame.locator("h1").click();
	const picked = await hears("picked");
	assert.deepEqual([picked.component, picked.file], ["Home", "app/page.js"]);
	assert.deepEqual(
		await framer.evaluate(() => heard.filter(({ toyon }) => toyon === "error")),
		[],
	);
	await framer.close();
});

test("a pnpm workspace serves one package, which follows edits to another", async (t) => {
	const tools = `${root}/regress/work/node_modules`;
	const pnpm = `node ${tools}/pnpm/bin/pnpm.cjs`;
	const manifest = (name, more) =>
		JSON.stringify({ name, type: "module", version: "1.0.0", ...more });
	const { id, preview } = await worktree(
		t,
		{
			setup: `${pnpm} install --offline`,
			run: `${pnpm} --filter web dev`,
			allow: { read: [packages, tools] },
		},
		{
			".gitignore": "node_modules\n",
			"package.json": manifest("all"),
			"pnpm-workspace.yaml": "packages: [web, words]\n",
			"words/package.json": manifest("words", {
				main: "index.js",
				dependencies: { web: "workspace:*" },
			}),
			"words/index.js": "export default 'Before';",
			"web/package.json": manifest("web", {
				scripts: { dev: `${packages}/.bin/vite` },
				dependencies: { words: "workspace:*" },
			}),
			"web/index.html": `<h1></h1><script type="module" src="/main.js"></script>`,
			"web/main.js": `import words from "words"; document.querySelector("h1").append(words);`,
		},
	);
	const page = await browser.newPage();
	const connected = page.waitForEvent("console", (line) =>
		line.text().includes("[vite] connected"),
	);

	await page.goto(preview);
	await connected;
	await heading(page, "Before");
	await m.sh(id, "sed -i s/Before/After/ words/index.js");
	await heading(page, "After");
	await page.close();
});

// Postgres will not run as root.
async function startPostgres(t) {
	const version = (await fs.readdir("/usr/lib/postgresql")).at(-1);
	const bin = `/usr/lib/postgresql/${version}/bin`;
	const user = isRoot
		? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
		: [];
	const dir = await fs.mkdtemp(`${os.tmpdir()}/postgres`);
	const options = { cwd: dir };

	await fs.chmod(dir, 0o777);
	succeeded(
		await m.run(
			[...user, `${bin}/initdb`, "-N", "-Atrust", "-Uapp", "data"],
			options,
		),
		"initdb",
	);
	const server = m.start(
		[...user, `${bin}/postgres`, "-F", "-Ddata", "-k", dir],
		{ ...options, stdio: "ignore" },
	);

	t.after(() => server.kill("SIGINT"));
	await until(
		async () =>
			(await m.run([`${bin}/pg_isready`, "-h127.0.0.1", "-Uapp"])).code === 0,
	);
}

const DJANGO = {
	".gitignore": ".venv\n__pycache__\n",
	".env": "DATABASE_URL=postgres://app@localhost:5432/postgres\n",
	"settings.py": `import os
DEBUG, SECRET_KEY, ROOT_URLCONF = True, "test", "urls"
INSTALLED_APPS = ["django.contrib.sessions"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql",
    "HOST": "localhost", "USER": "app", "NAME": os.environ["PGDATABASE"]}}
`,
	"urls.py": `import os, sys
from django.http import HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import path

def home(request):
    assert sys.prefix == os.path.abspath(".venv")
    if request.method == "POST":
        request.session["count"] = request.session.get("count", 0) + 1
        return HttpResponseRedirect(request.build_absolute_uri("/"))
    return HttpResponse(f"""<h1>Count {request.session.get("count", 0)}</h1><form method=post>
        <button name=csrfmiddlewaretoken value={get_token(request)}>Add</button></form>""")

urlpatterns = [path("", home)]
`,
};

test("Django in a venv uses the machine's Postgres after one approval", async (t) => {
	await startPostgres(t);
	const repo = await project(
		m,
		{
			env: {
				DJANGO_SETTINGS_MODULE: "settings",
				PGDATABASE: "app_$TOYON_WORKTREE",
			},
			setup: [
				"/usr/bin/python3 -m venv --system-site-packages --without-pip .venv",
				"createdb -h localhost -U app",
				".venv/bin/python -m django migrate",
			],
			run: ".venv/bin/python -m django runserver",
		},
		DJANGO,
	);
	const [a, b] = [await m.worktree(repo), await m.worktree(repo)];

	for (const { id } of [a, b]) await m.ok("wait", id);
	const [first, second] = [
		await visit(browser, a.preview),
		await visit(browser, b.preview),
	];

	for (const [page, count] of [
		[first, 1],
		[second, 1],
		[first, 2],
	]) {
		await page.click("button");
		await heading(page, `Count ${count}`);
	}
	assert.equal(first.url(), `${a.preview}/`);
});
