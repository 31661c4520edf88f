/* The ports at which a project's own servers listen outside Toyon. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/path.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/ownports.h"

/* Where a program listens unless it is told otherwise. */
static const char *const habits[][2] = { { "next", "3000" }, { "nuxt", "3000" },
	{ "nuxi", "3000" }, { "vite", "5173" }, { "astro", "4321" },
	{ "wrangler", "8787" } };

/* A variable named with these alone is about no other program. */
static const char *const plain_words[] = { "VITE", "NEXT", "NUXT", "REACT",
	"VUE", "EXPO", "PUBLIC", "APP", "API", "BACKEND", "SERVER", "FRONTEND",
	"CLIENT", "WEB", "SITE", "WS", "SOCKET", "GRAPHQL", "CORS", "BASE",
	"URL", "URI", "ENDPOINT", "ORIGIN", NULL };

bool
ownports_are_several(const char *command)
{
	return text_has_any(command,
	    ARGV("concurrently", "run-p ", "--parallel"));
}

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

/* Returns whether its dev script starts several servers. */
static bool
add_manifest(struct strv *rules, const char *text)
{
	json_t *package = json_loads(text_after_bom(text), 0, NULL);
	const char *dev = json_get_string(json_object_get(package, "scripts"),
	    "dev");
	bool several = ownports_are_several(dev);

	add_command(rules, dev);
	json_decref(package);
	return several;
}

static bool
is_plainly_named(const char *name)
{
	struct strv words = { 0 };
	bool plain = true;

	strv_split(&words, name, "_");
	STRV_FOREACH(word, &words)
		plain &= text_is_among(word, plain_words);
	strv_free(&words);
	return plain;
}

/* Beside a lone server, API_URL stands for one that the user runs. */
static void
add_env_file(struct strv *rules, const char *text, bool several)
{
	struct strv env = { 0 }, plain = { 0 }, hosts = { 0 };

	envfile_parse(text, &env);
	add_port(rules, strv_getenv(&env, "PORT"));
	STRV_FOREACH(entry, &env) {
		char *name = xstrndup(entry, strcspn(entry, "="));

		if (several && is_plainly_named(name))
			strv_add(&plain, entry);
		free(name);
	}

	envfile_hosts(&plain, &hosts);
	STRV_FOREACH(host, &hosts)
		if (text_starts(host, "localhost:"))
			strv_add(rules, host);
	strv_free(&hosts);
	strv_free(&plain);
	strv_free(&env);
}

void
ownports_list(const struct settings *s, const struct strv *found,
    struct strv *rules)
{
	bool several = s->run.count > 1;

	if (s->run.count == 0)
		return;

	/* One outside the sandbox is indeed a service of the machine. */
	for (size_t i = 0; i < s->run.count; i++)
		if (s->run.list[i].unsandboxed)
			return;

	for (size_t i = 0; i < s->run.count; i++) {
		add_command(rules, s->run.list[i].cmd);
		several |= ownports_are_several(s->run.list[i].cmd);
	}
	FINDINGS_FOREACH(f, found)
		if (strcmp(f[0], FOUND_FILE) == 0 &&
		    strcmp(path_name(f[1]), "package.json") == 0)
			several |= add_manifest(rules, f[2]);
	FINDINGS_FOREACH(f, found)
		if (strcmp(f[0], FOUND_ENV) == 0)
			add_env_file(rules, f[2], several);
}
