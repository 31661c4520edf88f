/* The jobs that read all that bears on a project's settings. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/worktree.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/gather.h"

#define FILE_MAX MB

/* Of a monorepo's package.json files, together. */
#define MEMBERS_MAX (512 * KB)

/* What settings are guessed from. */
static const char *const texts[] = { "package.json", "web/package.json",
	"frontend/package.json", "client/package.json", "Procfile",
	"Procfile.dev", "pyproject.toml", "requirements.txt",
	".venv/pyvenv.cfg", "app.py", "main.py", "server.py", "app/main.py",
	"app/__init__.py", "src/main.py", "go.mod", "main.go",
	"cmd/server/main.go", "cmd/web/main.go", "cmd/api/main.go",
	"Cargo.toml", "GNUmakefile", "Makefile", ".flaskenv", ".gitignore" };

static const char *const signs[] = { "package-lock.json", "pnpm-lock.yaml",
	"pnpm-workspace.yaml", "yarn.lock", "bun.lock", "bun.lockb",
	"manage.py", "uv.lock", "poetry.lock", "Pipfile", "venv/pyvenv.cfg",
	"Gemfile", "bin/rails", "config/application.rb", "src/main.rs",
	"index.html", "public/index.html", "pytest.ini", "tests" };

static void
add_file(struct strv *found, const char *root, const char *name)
{
	struct buf text = { 0 };

	if (file_read(xasprintf("%s/%s", root, name), &text, FILE_MAX) == -1) {
		if (errno != ENOENT && errno != ENOTDIR)
			findings_add(found, FOUND_FAULT, name, strerror(errno));
	} else if (strlen(buf_str(&text)) != text.len)
		findings_add(found, FOUND_FAULT, name,
		    "not UTF-8 text; save it as UTF-8");
	else
		findings_add(found, FOUND_FILE, name, buf_str(&text));
}

static void
add_files(struct strv *found, const char *root, const char *const *names)
{
	for (; *names != NULL; names++)
		add_file(found, root, *names);
}

/* In order, since the guess must be the same each time. */
static void
add_members(struct strv *found, const char *root, const char *folder)
{
	struct strv names = { 0 };
	size_t size = 0;

	file_list_visible(xasprintf("%s/%s", root, folder), &names);
	strv_sort(&names);
	for (size_t i = 0; i < names.n && size < MEMBERS_MAX; i++) {
		char *file = xasprintf("%s/%s/package.json", folder,
		    names.v[i]);
		const char *text;

		add_file(found, root, file);
		if ((text = findings_get(found, FOUND_FILE, file)) != NULL)
			size += strlen(file) + strlen(text);
	}
}

static void
add_python(struct strv *found, const char *root)
{
	const char *named = strstr(disk_read(xasprintf("%s/manage.py", root)),
	    "DJANGO_SETTINGS_MODULE");
	struct buf text = { 0 };
	char module[128];

	add_files(found, root, PYTHON_DEV_REQUIREMENTS);

	if (named == NULL ||
	    sscanf(named, "%*[A-Z_]%*[\"', \n]%127[A-Za-z0-9_.]", module) != 1)
		return;
	for (char *dot = module; (dot = strchr(dot, '.')) != NULL;)
		*dot = '/';
	if (file_read(xasprintf("%s/%s.py", root, module), &text, FILE_MAX) ==
	    0)
		findings_add(found, FOUND_FILE, DJANGO_SETTINGS,
		    buf_str(&text));
}

void
job_settings(const struct spec *spec, const struct strv *args)
{
	struct strv found = { 0 };
	struct query *untracked;

	git_confine_to_reading();
	untracked = gather_begin_untracked(spec);
	add_files(&found, spec->root, SETTINGS_SHARED);
	add_files(&found, spec->root, SETTINGS_LOCAL);
	for (size_t i = 0; i < nitems(texts); i++)
		add_file(&found, spec->root, texts[i]);
	for (size_t i = 0; i < nitems(signs); i++)
		if (disk_has(spec->root, signs[i]))
			findings_add(&found, FOUND_FILE, signs[i], "");
	add_python(&found, spec->root);
	add_members(&found, spec->root, "apps");
	add_members(&found, spec->root, "packages");

	gather_agents(spec, xasprintf("refs/heads/%s", spec->base), &found);
	gather_untracked(spec, untracked, &found);
	gather_registries(spec, &found);
	job_done(strv_list(&found), -1);
}

void
job_hooks(const struct spec *spec, const struct strv *args)
{
	struct strv found = { 0 };

	git_confine_to_reading();
	gather_agents(spec, worktree_ref(worktree_open(spec), "base"), &found);
	job_done(strv_list(&found), -1);
}
