/* Guessing a project's settings from its files. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/guess.h"

#define PROCESSES_MAX 8
#define COMMAND_MAX (4 * KB)

/* Of two stacks that could give a server or a check, the earlier does. */
struct guess {
	const struct strv *found;
	json_t *setup, *run, *env;
	char *check;
	char *start;	      /* a server for want of any other */
	const char *activate; /* goes before a Procfile's commands */
};

static bool
has(const struct guess *g, const char *name)
{
	return findings_get(g->found, FOUND_FILE, name) != NULL;
}

static const char *
text_of(const struct guess *g, const char *name)
{
	const char *text = findings_get(g->found, FOUND_FILE, name);

	if (text == NULL)
		return "";
	return text_starts(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static bool
mentions(const struct guess *g, const char *name, const char *words)
{
	return strcasestr(text_of(g, name), words) != NULL;
}

static void
set_up(struct guess *g, const char *prefix, const char *command)
{
	json_array_append_new(g->setup, json_sprintf("%s%s", prefix, command));
}

static void
serve(struct guess *g, const char *prefix, const char *command)
{
	if (json_object_size(g->run) == 0)
		json_object_set_new(g->run, "web",
		    json_sprintf("%s%s", prefix, command));
}

static void
check(struct guess *g, const char *prefix, const char *command)
{
	if (g->check == NULL)
		g->check = xasprintf("%s%s", prefix, command);
}

static json_t *
manifest(const struct guess *g, const char *folder)
{
	char *name = xasprintf("%s%spackage.json", folder, *folder ? "/" : "");
	const char *text = text_of(g, name);
	char *mistake = NULL;
	json_t *package = *text == '\0' ?
	    NULL :
	    json_load_written(text, strlen(text), name, &mistake);

	free(mistake);
	free(name);
	return package;
}

static const char *
script(const json_t *package, const char *name)
{
	return json_get_string(json_object_get(package, "scripts"), name);
}

static const char *
node_manager(const struct guess *g, const json_t *package)
{
	const char *named = json_get_string(package, "packageManager");

	for (const char *const *m = ARGV("npm", "pnpm", "yarn", "bun");
	     *m != NULL; m++)
		if (named != NULL && text_starts(named, *m))
			return *m;
	if (has(g, "pnpm-lock.yaml") || has(g, "pnpm-workspace.yaml"))
		return "pnpm";
	if (has(g, "bun.lock") || has(g, "bun.lockb"))
		return "bun";
	return has(g, "yarn.lock") ? "yarn" : "npm";
}

static bool
is_workspace(const struct guess *g, const json_t *package)
{
	return json_object_get(package, "workspaces") != NULL ||
	    has(g, "pnpm-workspace.yaml");
}

/* Not npm ci, which would delete the dependencies that were copied. */
static void
guess_install(struct guess *g, const json_t *package, const char *manager)
{
	if (json_object_size(json_object_get(package, "dependencies")) == 0 &&
	    json_object_size(json_object_get(package, "devDependencies")) ==
		0 &&
	    !is_workspace(g, package))
		return;

	/* A new lockfile would show among every worktree's changes. */
	set_up(g, manager,
	    strcmp(manager, "npm") == 0 && !has(g, "package-lock.json") ?
		" install --no-package-lock" :
		" install");
}

static void
guess_subfolder(struct guess *g, const json_t *top, const char *manager)
{
	for (const char *const *folder =
		 ARGV("apps/web", "web", "frontend", "client");
	     *folder != NULL && json_object_size(g->run) == 0; folder++) {
		json_t *package = manifest(g, *folder);
		char *there = xasprintf("cd %s && %s", *folder, manager);

		if (script(package, "dev") != NULL) {
			if (!is_workspace(g, top))
				set_up(g, there, " install");
			serve(g, there, " run dev");
		}
		json_decref(package);
		free(there);
	}
}

/* No port is passed on: managers differ on "--", and the server is found. */
static void
guess_node(struct guess *g)
{
	json_t *package = manifest(g, "");
	const char *manager = node_manager(g, package);
	const char *test = script(package, "test");

	guess_install(g, package, manager);
	if (script(package, "dev") != NULL)
		serve(g, manager, " run dev");
	if (script(package, "develop") != NULL)
		serve(g, manager, " run develop");
	guess_subfolder(g, package, manager);

	if (script(package, "start") != NULL)
		g->start = xasprintf("%s run start", manager);
	else if (script(package, "serve") != NULL)
		g->start = xasprintf("%s run serve", manager);

	if (test != NULL && strstr(test, "no test specified") == NULL &&
	    strstr(test, "--watch") == NULL &&
	    strstr(test, "react-scripts") == NULL &&
	    !text_starts(test, "ng test"))
		check(g, manager,
		    strcmp(manager, "bun") == 0 ? " run test" : " test");
	json_decref(package);
}

static const char *
guess_venv(struct guess *g)
{
	bool dotted = has(g, ".venv/pyvenv.cfg") || !has(g, "venv/pyvenv.cfg");
	const char *pip = dotted ? ".venv/bin/python3 -m pip" :
				   "venv/bin/python3 -m pip";
	bool listed = has(g, "requirements.txt");

	/* One that uv made has no pip. */
	if (mentions(g, ".venv/pyvenv.cfg", "\nuv = "))
		pip = "uv pip";

	if (listed || mentions(g, "pyproject.toml", "[project]")) {
		set_up(g, "",
		    dotted ? "test -d .venv || python3 -m venv .venv" :
			     "test -d venv || python3 -m venv venv");
		set_up(g, pip,
		    listed ? " install -r requirements.txt" : " install -e .");
	} else if (dotted && !has(g, ".venv/pyvenv.cfg"))
		return "";

	g->activate = dotted ? ". .venv/bin/activate && " :
			       ". venv/bin/activate && ";
	return dotted ? ".venv/bin/" : "venv/bin/";
}

/* Returns what goes before "python3".  The home is gone at each stop. */
static const char *
guess_python_install(struct guess *g)
{
	if (has(g, "uv.lock")) {
		set_up(g, "", "uv sync");
		return g->activate = "uv run ";
	}
	if (has(g, "poetry.lock") ||
	    mentions(g, "pyproject.toml", "[tool.poetry")) {
		json_object_set_new(g->env, "POETRY_VIRTUALENVS_IN_PROJECT",
		    json_string("true"));
		set_up(g, "", "poetry install");
		return g->activate = "poetry run ";
	}
	if (has(g, "Pipfile")) {
		json_object_set_new(g->env, "PIPENV_VENV_IN_PROJECT",
		    json_string("1"));
		set_up(g, "", "pipenv install --dev");
		return g->activate = "pipenv run ";
	}
	return guess_venv(g);
}

static void
guess_python(struct guess *g)
{
	static const char *const modules[][2] = { { "main.py", "main" },
		{ "app.py", "app" }, { "server.py", "server" },
		{ "app/main.py", "app.main" }, { "app/__init__.py", "app" },
		{ "src/main.py", "src.main" } };
	const char *prefix = guess_python_install(g);
	char *command = NULL;

	if (has(g, "manage.py")) {
		serve(g, prefix, "python3 manage.py runserver $PORT");
		return;
	}
	for (size_t i = 0; i < nitems(modules) && command == NULL; i++)
		if (mentions(g, modules[i][0], "FastAPI("))
			command = xasprintf("python3 -m uvicorn %s:app "
					    "--reload --port $PORT",
			    modules[i][1]);
		else if (mentions(g, modules[i][0], "Flask("))
			command = xasprintf("python3 -m flask --app %s run "
					    "--debug --port $PORT",
			    modules[i][1]);
	if (command != NULL)
		serve(g, prefix, command);
	free(command);

	if (mentions(g, "pyproject.toml", "[tool.pytest"))
		check(g, prefix, "python3 -m pytest");
}

static void
guess_ruby(struct guess *g)
{
	if (has(g, "Gemfile"))
		set_up(g, "", "bundle install");
	if (has(g, "bin/rails"))
		serve(g, "", "bin/rails server -p $PORT");
	else if (has(g, "config/application.rb"))
		serve(g, "", "bundle exec rails server -p $PORT");
}

static void
guess_go(struct guess *g)
{
	static const char *const programs[][2] = { { "main.go", "." },
		{ "cmd/server/main.go", "./cmd/server" },
		{ "cmd/web/main.go", "./cmd/web" },
		{ "cmd/api/main.go", "./cmd/api" } };

	if (!has(g, "go.mod"))
		return;
	set_up(g, "", "go mod download");
	check(g, "", "go test ./...");

	/* A program that serves nothing would be run again and again. */
	for (size_t i = 0; i < nitems(programs); i++)
		for (const char *const *sign = ARGV("net/http", "Listen",
			 "gin-gonic", "labstack/echo", "PORT\"");
		     *sign != NULL; sign++)
			if (mentions(g, programs[i][0], *sign))
				serve(g, "go run ", programs[i][1]);
}

static void
guess_cargo(struct guess *g)
{
	if (!has(g, "Cargo.toml"))
		return;
	set_up(g, "", "cargo fetch");
	check(g, "", "cargo test");

	for (const char *const *crate =
		 ARGV("\naxum", "\nactix-web", "\nrocket", "\nwarp", "\npoem",
		     "\nsalvo", "\ntide", "\ntiny_http");
	     *crate != NULL; crate++)
		if (has(g, "src/main.rs") && mentions(g, "Cargo.toml", *crate))
			serve(g, "", "cargo run");
}

static void
guess_procfile(struct guess *g, const char *file)
{
	struct strv lines = { 0 };

	strv_split(&lines, text_of(g, file), "\r\n");
	STRV_FOREACH(line, &lines) {
		char *name = xstrndup(line, strcspn(line, ":"));
		const char *command = line + strlen(name);

		command += strspn(command, ": \t");
		if (text_is_id(name) && strlen(name) <= 32 &&
		    *command != '\0' && strlen(command) < COMMAND_MAX &&
		    strcmp(name, "release") != 0 &&
		    json_object_size(g->run) < PROCESSES_MAX)
			json_object_set_new(g->run, name,
			    json_sprintf("%s%s", g->activate, command));
		free(name);
	}
	strv_free(&lines);
}

/* A plain Procfile is often for production, so a dev server comes before it. */
static void
guess_other_servers(struct guess *g)
{
	if (has(g, "Procfile.dev")) {
		json_object_clear(g->run);
		guess_procfile(g, "Procfile.dev");
	}
	if (json_object_size(g->run) == 0)
		guess_procfile(g, "Procfile");
	if (g->start != NULL)
		serve(g, "", g->start);

	if (has(g, "index.html"))
		serve(g, "", "python3 -m http.server $PORT");
	if (has(g, "public/index.html"))
		serve(g, "", "python3 -m http.server $PORT --directory public");
}

char *
guess_settings(const struct strv *found)
{
	struct guess g = { found, json_array(), json_object(), json_object(),
		.activate = "" };
	json_t *all;
	char *bare, *text;

	guess_ruby(&g);
	guess_python(&g);
	guess_go(&g);
	guess_node(&g);
	guess_cargo(&g);
	guess_other_servers(&g);

	all = json_pack("{so so so ss?}", "setup", g.setup, "run", g.run, "env",
	    g.env, "check", g.check);
	bare = json_dumps(all, JSON_INDENT(2));
	text = xasprintf("%s\n", bare);
	free(bare);
	json_decref(all);
	free(g.check);
	free(g.start);
	return text;
}
