/* Guessing the settings of a project in Python. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/terms/findings.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/guessing.h"

/* The first for developers that is there, or NULL. */
static const char *
more_requirements(const struct guess *g)
{
	const char *const *name = PYTHON_DEV_REQUIREMENTS;

	while (*name != NULL && !guess_has(g, *name))
		name++;
	return *name;
}

static bool requires(const struct guess *g, const char *package)
{
	const char *more = more_requirements(g);

	return guess_mentions(g, "requirements.txt", package) ||
	    (more != NULL && guess_mentions(g, more, package));
}

static bool
uses_pytest(const struct guess *g)
{
	return guess_mentions(g, "pyproject.toml", "[tool.pytest") ||
	    guess_has(g, "pytest.ini") ||
	    (guess_has(g, "tests") && requires(g, "pytest"));
}

/* What pip is to install, with a space before each word.  The caller frees. */
static char *
packages(const struct guess *g)
{
	struct buf words = { 0 };

	if (guess_has(g, "requirements.txt"))
		buf_adds(&words, " -r requirements.txt");
	else if (guess_mentions(g, "pyproject.toml", "[project]"))
		buf_adds(&words, " -e .");
	if (more_requirements(g) != NULL)
		buf_addf(&words, " -r %s", more_requirements(g));
	if (words.len > 0 && uses_pytest(g) && !requires(g, "pytest"))
		buf_adds(&words, " pytest");
	return buf_take(&words);
}

static const char *
guess_venv(struct guess *g)
{
	bool dotted = guess_has(g, ".venv/pyvenv.cfg") ||
	    !guess_has(g, "venv/pyvenv.cfg");
	const char *pip = dotted ? ".venv/bin/python3 -m pip install" :
				   "venv/bin/python3 -m pip install";
	char *wanted = packages(g);
	bool installs = *wanted != '\0';

	/* One that uv made has no pip. */
	if (guess_mentions(g, ".venv/pyvenv.cfg", "\nuv = "))
		pip = "uv pip install";

	if (installs) {
		guess_set_up(g, "",
		    dotted ? "test -d .venv || python3 -m venv .venv" :
			     "test -d venv || python3 -m venv venv");
		guess_set_up(g, pip, wanted);
	}
	free(wanted);
	if (!installs && dotted && !guess_has(g, ".venv/pyvenv.cfg"))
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
	    guess_mentions(g, "pyproject.toml", "[tool.poetry")) {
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

/* A database on a server is the user's, and no guess may change it. */
static bool
has_own_database(const struct guess *g)
{
	struct strv env = { 0 }, names = { 0 };
	bool own;

	FINDINGS_FOREACH(f, g->found)
		if (strcmp(f[0], FOUND_ENV) == 0)
			envfile_parse(f[2], &env);
	envfile_databases(&env, &names);
	own = names.n == 0 &&
	    guess_mentions(g, DJANGO_SETTINGS, "backends.sqlite3") &&
	    !guess_mentions(g, DJANGO_SETTINGS, "backends.postgres") &&
	    !guess_mentions(g, DJANGO_SETTINGS, "backends.mysql");
	strv_free(&env);
	strv_free(&names);
	return own;
}

/* What setup makes would land with the work, unless git ignores it. */
static void
guess_django(struct guess *g, const char *prefix)
{
	bool own = has_own_database(g);
	bool by_number = guess_mentions(g, DJANGO_SETTINGS, "127.0.0.1") &&
	    !guess_mentions(g, DJANGO_SETTINGS, "localhost");
	bool collects = guess_mentions(g, DJANGO_SETTINGS,
	    "ManifestStaticFiles");
	char *manage = xasprintf("%spython3 manage.py ", prefix);
	char *collect = xasprintf("%scollectstatic --no-input && %s", manage,
	    manage);

	guess_serve(g, manage,
	    by_number ? "runserver 127.0.0.1:$PORT" : "runserver $PORT");
	if (own && guess_mentions(g, ".gitignore", "sqlite"))
		guess_set_up(g, manage, "migrate");

	if (own && !collects)
		guess_check(g, manage, "test");
	else if (own && guess_mentions(g, ".gitignore", "static"))
		guess_check(g, collect, "test");
	free(collect);
	free(manage);
}

static void
guess_app(struct guess *g, const char *prefix)
{
	static const char *const modules[][2] = { { "main.py", "main" },
		{ "app.py", "app" }, { "server.py", "server" },
		{ "app/main.py", "app.main" }, { "app/__init__.py", "app" },
		{ "src/main.py", "src.main" } };
	char *command = NULL;

	if (guess_mentions(g, ".flaskenv", "FLASK_APP"))
		guess_serve(g, prefix,
		    "python3 -m flask run --debug --port $PORT");

	for (size_t i = 0; i < nitems(modules) && command == NULL; i++)
		if (guess_mentions(g, modules[i][0], "FastAPI("))
			command = xasprintf("python3 -m uvicorn %s:app "
					    "--reload --port $PORT",
			    modules[i][1]);
		else if (guess_mentions(g, modules[i][0], "Flask("))
			command = xasprintf("python3 -m flask --app %s run "
					    "--debug --port $PORT",
			    modules[i][1]);
	if (command != NULL)
		guess_serve(g, prefix, command);
	free(command);
}

void
guess_python(struct guess *g)
{
	const char *prefix = guess_python_install(g);

	if (uses_pytest(g))
		guess_check(g, prefix, "python3 -m pytest");

	if (guess_has(g, "manage.py"))
		guess_django(g, prefix);
	else
		guess_app(g, prefix);
}
