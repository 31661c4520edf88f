/* Guessing a project's settings from its files. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/guess.h"
#include "toyond/engine/project/guessing.h"
#include "toyond/engine/servers/where.h"

#define COMMAND_MAX (4 * KB)

bool
guess_has(const struct guess *g, const char *file)
{
	/* PowerShell saves as UTF-16, which pip reads and we do not. */
	return findings_get(g->found, FOUND_FILE, file) != NULL ||
	    findings_get(g->found, FOUND_FAULT, file) != NULL;
}

const char *
guess_text(const struct guess *g, const char *file)
{
	const char *text = findings_get(g->found, FOUND_FILE, file);

	return text != NULL ? text_after_bom(text) : "";
}

bool
guess_mentions(const struct guess *g, const char *file, const char *words)
{
	return strcasestr(guess_text(g, file), words) != NULL;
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

/* Such a server runs the code that it was built from. */
static void
serve_compiled(struct guess *g, const char *prefix, const char *command)
{
	if (json_object_size(g->run) == 0)
		json_object_set_new(g->run, "web",
		    json_pack("{ss+ sb}", "cmd", prefix, command, "restart",
			true));
}

void
guess_check(struct guess *g, const char *prefix, const char *command)
{
	if (g->check == NULL)
		g->check = xasprintf("%s%s", prefix, command);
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
			if (guess_mentions(g, programs[i][0], *sign))
				serve_compiled(g, "go run ", programs[i][1]);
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
		    guess_mentions(g, "Cargo.toml", *crate))
			serve_compiled(g, "", "cargo run");
}

/* Of these files, make reads the first. */
static void
guess_make(struct guess *g)
{
	char *rules = xasprintf("\n%s",
	    guess_text(g,
		guess_has(g, "GNUmakefile") ? "GNUmakefile" : "Makefile"));

	if (strstr(rules, "\ntest:") != NULL)
		guess_check(g, "make ", "test");
	if (strstr(rules, "\ncheck:") != NULL)
		guess_check(g, "make ", "check");
	free(rules);
}

/* The settings refuse two servers that would share their variables. */
static bool
has_namesake(json_t *run, const char *name)
{
	char *wanted = where_variable(name);
	bool found = false;
	const char *key;
	json_t *value;

	json_object_foreach(run, key, value) {
		char *other = where_variable(key);

		found |= strcmp(key, name) != 0 && strcmp(other, wanted) == 0;
		free(other);
	}
	free(wanted);
	return found;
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
		    !has_namesake(g->run, name) &&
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
	guess_make(&g);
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
