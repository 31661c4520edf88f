/* The ports at which a project's own servers listen outside Toyon. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/path.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/ownports.h"

/* Where a program listens unless it is told otherwise. */
static const char *const habits[][2] = { { "next", "3000" }, { "nuxt", "3000" },
	{ "nuxi", "3000" }, { "vite", "5173" }, { "astro", "4321" },
	{ "wrangler", "8787" } };

static bool
add_port(struct strv *rules, const char *text)
{
	long long port = text != NULL ? strtonum(text, 1, 65535, NULL) : 0;

	if (port != 0)
		strv_addf(rules, "localhost:%lld", port);
	return port != 0;
}

static void
add_command(struct strv *rules, const char *command)
{
	struct strv words = { 0 };
	bool named = false;

	strv_split(&words, command != NULL ? command : "", " =;&\"'");
	for (size_t i = 0; i + 1 < words.n; i++)
		if (strcmp(words.v[i], "--port") == 0 ||
		    strcmp(words.v[i], "-p") == 0 ||
		    strcmp(words.v[i], "PORT") == 0)
			named |= add_port(rules, words.v[i + 1]);

	for (size_t i = 0; i < nitems(habits) && !named; i++)
		if (strv_has(&words, habits[i][0]))
			add_port(rules, habits[i][1]);
	strv_free(&words);
}

static void
add_manifest(struct strv *rules, const char *text)
{
	json_t *package = json_loads(text_after_bom(text), 0, NULL);

	add_command(rules,
	    json_get_string(json_object_get(package, "scripts"), "dev"));
	json_decref(package);
}

static void
add_env_file(struct strv *rules, const char *text)
{
	struct strv env = { 0 };

	envfile_parse(text, &env);
	add_port(rules, strv_getenv(&env, "PORT"));
	strv_free(&env);
}

void
ownports_list(const struct settings *s, const struct strv *found,
    struct strv *rules)
{
	if (s->run.count == 0)
		return;

	/* One outside the sandbox is indeed a service of the machine. */
	for (size_t i = 0; i < s->run.count; i++)
		if (s->run.list[i].unsandboxed)
			return;

	for (size_t i = 0; i < s->run.count; i++)
		add_command(rules, s->run.list[i].cmd);
	FINDINGS_FOREACH(f, found)
		if (strcmp(f[0], FOUND_ENV) == 0)
			add_env_file(rules, f[2]);
		else if (strcmp(f[0], FOUND_FILE) == 0 &&
		    strcmp(path_name(f[1]), "package.json") == 0)
			add_manifest(rules, f[2]);
}
