/* Guessing a project's settings from its files. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/guess.h"
#include "toyond/engine/project/guessing.h"

#define COMMAND_MAX (4 * KB)

bool
guess_has(const struct guess *g, const char *name)
{
	return findings_get(g->found, FOUND_FILE, name) != NULL;
}

const char *
guess_text(const struct guess *g, const char *name)
{
	const char *text = findings_get(g->found, FOUND_FILE, name);

	if (text == NULL)
		return "";
	return text_starts(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static bool
mentions(const struct guess *g, const char *name, const char *words)
{
	return strcasestr(guess_text(g, name), words) != NULL;
}

void
guess_set_up(struct guess *g, const char *prefix, const char *command)
{
	json_array_append_new(g->setup, json_sprintf("%s%s", prefix, command));
}

void
guess_serve(struct guess *g, const char *prefix, const char *command)
{
	if (json_object_size(g->run) == 0)
		json_object_set_new(g->run, "web",
		    json_sprintf("%s%s", prefix, command));
}

void
guess_check(struct guess *g, const char *prefix, const char *command)
{
	if (g->check == NULL)
		g->check = xasprintf("%s%s", prefix, command);
}

static const char *
guess_venv(struct guess *g)
{
	bool dotted = guess_has(g, ".venv/pyvenv.cfg") ||
	    !guess_has(g, "venv/pyvenv.cfg");
	const char *pip = dotted ? ".venv/bin/python3 -m pip" :
				   "venv/bin/python3 -m pip";
	bool listed = guess_has(g, "requirements.txt");

	/* One that uv made has no pip. */
	if (mentions(g, ".venv/pyvenv.cfg", "\nuv = "))
		pip = "uv pip";

	if (listed || mentions(g, "pyproject.toml", "[project]")) {
		guess_set_up(g, "",
		    dotted ? "test -d .venv || python3 -m venv .venv" :
			     "test -d venv || python3 -m venv venv");
		guess_set_up(g, pip,
		    listed ? " install -r requirements.txt" : " install -e .");
	} else if (dotted && !guess_has(g, ".venv/pyvenv.cfg"))
		return "";

	g->activate = dotted ? ". .venv/bin/activate && " :
			       ". venv/bin/activate && ";
	return dotted ? ".venv/bin/" : "venv/bin/";
}

/* Returns what goes before "python3".  The home is gone at each stop. */
static const char *
guess_python_install(struct guess *g)
{
	if (guess_has(g, "uv.lock")) {
		guess_set_up(g, "", "uv sync");
		return g->activate = "uv run ";
	}
	if (guess_has(g, "poetry.lock") ||
	    mentions(g, "pyproject.toml", "[tool.poetry")) {
		json_object_set_new(g->env, "POETRY_VIRTUALENVS_IN_PROJECT",
		    json_string("true"));
		guess_set_up(g, "", "poetry install");
		return g->activate = "poetry run ";
	}
	if (guess_has(g, "Pipfile")) {
		json_object_set_new(g->env, "PIPENV_VENV_IN_PROJECT",
		    json_string("1"));
		guess_set_up(g, "", "pipenv install --dev");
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

	if (guess_has(g, "manage.py")) {
		guess_serve(g, prefix, "python3 manage.py runserver $PORT");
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
		guess_serve(g, prefix, command);
	free(command);

	if (mentions(g, "pyproject.toml", "[tool.pytest"))
		guess_check(g, prefix, "python3 -m pytest");
}

static void
guess_ruby(struct guess *g)
{
	if (guess_has(g, "Gemfile"))
		guess_set_up(g, "", "bundle install");
	if (guess_has(g, "bin/rails"))
		guess_serve(g, "", "bin/rails server -p $PORT");
	else if (guess_has(g, "config/application.rb"))
		guess_serve(g, "", "bundle exec rails server -p $PORT");
}

static void
guess_go(struct guess *g)
{
	static const char *const programs[][2] = { { "main.go", "." },
		{ "cmd/server/main.go", "./cmd/server" },
		{ "cmd/web/main.go", "./cmd/web" },
		{ "cmd/api/main.go", "./cmd/api" } };

	if (!guess_has(g, "go.mod"))
		return;
	guess_set_up(g, "", "go mod download");
	guess_check(g, "", "go test ./...");

	/* A program that serves nothing would be run again and again. */
	for (size_t i = 0; i < nitems(programs); i++)
		for (const char *const *sign = ARGV("net/http", "Listen",
			 "gin-gonic", "labstack/echo", "PORT\"");
		     *sign != NULL; sign++)
			if (mentions(g, programs[i][0], *sign))
				guess_serve(g, "go run ", programs[i][1]);
}

static void
guess_cargo(struct guess *g)
{
	if (!guess_has(g, "Cargo.toml"))
		return;
	guess_set_up(g, "", "cargo fetch");
	guess_check(g, "", "cargo test");

	for (const char *const *crate =
		 ARGV("\naxum", "\nactix-web", "\nrocket", "\nwarp", "\npoem",
		     "\nsalvo", "\ntide", "\ntiny_http");
	     *crate != NULL; crate++)
		if (guess_has(g, "src/main.rs") &&
		    mentions(g, "Cargo.toml", *crate))
			guess_serve(g, "", "cargo run");
}

static void
guess_procfile(struct guess *g, const char *file)
{
	struct strv lines = { 0 };

	strv_split(&lines, guess_text(g, file), "\r\n");
	STRV_FOREACH(line, &lines) {
		char *name = xstrndup(line, strcspn(line, ":"));
		const char *command = line + strlen(name);

		command += strspn(command, ": \t");
		if (text_is_id(name) && strlen(name) <= 32 &&
		    *command != '\0' && strlen(command) < COMMAND_MAX &&
		    strcmp(name, "release") != 0 &&
		    json_object_size(g->run) < GUESS_SERVERS_MAX)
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
	if (guess_has(g, "Procfile.dev")) {
		json_object_clear(g->run);
		guess_procfile(g, "Procfile.dev");
	}
	if (json_object_size(g->run) == 0)
		guess_procfile(g, "Procfile");
	if (g->start != NULL)
		guess_serve(g, "", g->start);

	if (guess_has(g, "index.html"))
		guess_serve(g, "", "python3 -m http.server $PORT");
	if (guess_has(g, "public/index.html"))
		guess_serve(g, "",
		    "python3 -m http.server $PORT --directory public");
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
	if (g.lint != NULL)
		guess_check(&g, "", g.lint);

	all = json_pack("{so so so ss?}", "setup", g.setup, "run", g.run, "env",
	    g.env, "check", g.check);
	bare = json_dumps(all, JSON_INDENT(2));
	text = xasprintf("%s\n", bare);
	free(bare);
	json_decref(all);
	free(g.check);
	free(g.start);
	free(g.lint);
	return text;
}
