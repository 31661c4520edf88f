/* Making an offer of what was found in a repository. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/findings.h"
#include "lib/terms/home.h"
#include "lib/terms/host.h"
#include "lib/xmalloc.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/guess.h"
#include "toyond/engine/project/hooks.h"
#include "toyond/engine/project/offer.h"
#include "toyond/engine/project/ownports.h"
#include "toyond/engine/servers/where.h"
#include "toyond/engine/walls/walls.h"

/* In a variable's value, it stands for what each worktree has to itself. */
#define OWN "TOYON_WORKTREE"

#define OFFER_MAX (512 * KB)

/* Reads the first of two files that is there.  Returns as settings_read. */
static char *
read_either(json_t *offer, const struct strv *found, const char *const *names)
{
	struct strv remarks = { 0 };
	const char *taken = NULL;
	char *mistake = NULL;

	for (; *names != NULL && mistake == NULL; names++) {
		struct settings_file file = { *names,
			findings_get(found, FOUND_FILE, *names) };
		const char *fault = findings_get(found, FOUND_FAULT, *names);

		if (fault != NULL)
			mistake = xasprintf("%s: %s", file.name, fault);
		else if (file.text != NULL && taken != NULL)
			strv_addf(&remarks, "%s has no effect, as there is %s",
			    file.name, taken);
		else if (file.text != NULL) {
			json_array_append_new(json_object_get(offer, "files"),
			    json_string(taken = file.name));
			mistake = settings_read(json_object_get(offer,
						    "settings"),
			    &file, &remarks);
		}
	}
	STRV_FOREACH(text, &remarks)
		offer_remark(offer, "%s", text);
	strv_free(&remarks);
	return mistake;
}

static char *
add_settings(json_t *offer, const struct strv *found)
{
	char *mistake = read_either(offer, found, SETTINGS_SHARED);
	char *guessed;

	if (mistake == NULL &&
	    json_array_size(json_object_get(offer, "files")) == 0) {
		guessed = guess_settings(found);
		mistake = settings_read(json_object_get(offer, "settings"),
		    &(struct settings_file){ "the guess", guessed },
		    &(struct strv){ 0 });
		free(guessed);
	}
	if (mistake != NULL)
		return mistake;
	return read_either(offer, found, SETTINGS_LOCAL);
}

/* A rule for port 80 or 443 may have no port, and then opens both. */
static bool
opens_only_toyon(const char *rule)
{
	unsigned port = (unsigned)home_port();

	return port != 80 && port != 443 &&
	    host_rule_covers(rule, "localhost", port);
}

/* Those that every worktree reaches anyway are not worth the user's reading. */
static void
add_host(json_t *offer, const char *rule, const char *file)
{
	json_t *hosts = json_object_get(offer, "hosts");
	struct strv usual = { 0 };
	bool needless = opens_only_toyon(rule) ||
	    json_object_get(hosts, rule) != NULL;
	unsigned port;
	char *host = host_rule_split(rule, &port);

	walls_registries(&usual);
	STRV_FOREACH(registry, &usual)
		needless |= host_rule_covers(registry, host,
		    port != 0 ? port : 443);
	if (!needless && json_object_size(hosts) < RULES_MAX)
		json_object_set_new(hosts, rule, json_text(file));
	strv_free(&usual);
	free(host);
}

/* Variables in the settings come before those of any env file. */
static void
add_databases(json_t *offer, const struct strv *env, const char *file,
    const struct strv *over)
{
	struct strv names = { 0 };

	envfile_databases(env, &names);
	STRV_FOREACH(name, &names)
		if (strstr(strv_getenv(env, name), OWN) == NULL &&
		    strv_getenv(over, name) == NULL)
			offer_remark(offer,
			    "All worktrees would share one database, by %s in "
			    "%s; toyon.json(5) shows how to give each its own.",
			    name, file);
	strv_free(&names);
}

/* A database is a worktree's own if its id or a sandboxed server names it. */
static void
add_settings_databases(json_t *offer, const struct settings *s)
{
	struct strv env = { 0 };

	strv_setenv(&env, "TOYON_WORKTREE", OWN);
	for (size_t i = 0; i < s->run.count; i++) {
		char *stem = where_variable(s->run.list[i].name);

		if (!s->run.list[i].unsandboxed)
			strv_addf(&env, "%s_PORT=" OWN, stem);
		free(stem);
	}
	settings_add_env(s, &env);
	add_databases(offer, &env, "the settings", &(struct strv){ 0 });
	strv_free(&env);
}

/* Loaders of env files leave alone what is set, as by a server named redis. */
static void
add_shadowed(json_t *offer, const struct strv *env, const char *file,
    const struct strv *over)
{
	json_t *run = json_object_get(json_object_get(offer, "settings"),
		   "run"),
	       *value;
	const char *server;

	json_object_foreach(run, server, value) {
		char *stem = where_variable(server);

		for (const char *const *end = ARGV("PORT", "URL"); *end != NULL;
		     end++) {
			char *name = xasprintf("%s_%s", stem, *end);

			if (strv_getenv(env, name) != NULL &&
			    strv_getenv(over, name) == NULL)
				offer_remark(offer,
				    "The server %s sets %s, which then "
				    "overrides the one in %s; to keep that, "
				    "rename the server or set it under "
				    "\"env\".",
				    server, name, file);
			free(name);
		}
		free(stem);
	}
}

static void
add_env_file(json_t *offer, const char *file, const char *text,
    const struct strv *over, const struct strv *own)
{
	struct strv env = { 0 }, rules = { 0 };

	/* No dev server loads these, and their hosts are best left closed. */
	if (strstr(path_name(file), ".prod") != NULL ||
	    strstr(path_name(file), ".staging") != NULL)
		return;

	envfile_parse(text, &env);
	envfile_hosts(&env, &rules);
	STRV_FOREACH(rule, &rules)
		if (!strv_has(own, rule))
			add_host(offer, rule, file);
		else if (offer_opens_hosts(offer))
			offer_remark(offer,
			    "%s in %s is taken for the project's own server; "
			    "if it is the machine's, list it in "
			    "\"allow.hosts\".",
			    rule, file);
	add_databases(offer, &env, file, over);
	add_shadowed(offer, &env, file, over);
	strv_free(&rules);
	strv_free(&env);
}

static void
add_findings(json_t *offer, const struct strv *found)
{
	struct settings settings = { 0 };
	struct strv hooks = { 0 }, own = { 0 };

	settings_from_json(&settings, json_object_get(offer, "settings"));
	add_settings_databases(offer, &settings);
	ownports_list(&settings, found, &own);

	FINDINGS_FOREACH(f, found) {
		if (strcmp(f[0], FOUND_COPY) == 0 ||
		    strcmp(f[0], FOUND_DEPENDENCIES) == 0)
			json_array_append_new(json_object_get(offer, f[0]),
			    json_text(f[1]));
		else if (strcmp(f[0], FOUND_LEFT) == 0)
			offer_remark(offer, "%s is not copied: %s.", f[1],
			    f[2]);
		else if (strcmp(f[0], FOUND_ENV) == 0)
			add_env_file(offer, f[1], f[2], &settings.env, &own);
		else if (strcmp(f[0], FOUND_HOST) == 0)
			add_host(offer, f[1], f[2]);
		else if (strcmp(f[0], FOUND_TOKEN) == 0 && settings.setup.n > 0)
			json_object_set_new(json_object_get(offer, "tokens"),
			    f[1], json_text(f[2]));
	}

	hooks_list(found, &hooks);
	json_object_set_new(offer, "agents", json_texts(&hooks));
	strv_free(&hooks);
	strv_free(&own);
	settings_free(&settings);
}

static char *
check_whole(const json_t *offer)
{
	struct settings settings = { 0 };
	char *mistake = NULL;

	if (json_dumpb(offer, NULL, 0, JSON_COMPACT) > OFFER_MAX)
		return xasprintf("the project's settings come to more than %zu "
				 "KB, which is too much to show; shorten them",
		    OFFER_MAX / KB);

	settings_from_json(&settings, json_object_get(offer, "settings"));
	STRV_FOREACH(rule, &settings.allow.of[RULE_HOST])
		if (mistake == NULL && opens_only_toyon(rule))
			mistake = xasprintf(
			    "\"allow.hosts\" has %s, which is Toyon's "
			    "own API; take it out of the settings",
			    rule);
	settings_free(&settings);
	return mistake;
}

/* Moves the paths out of the settings, to come back once they are resolved. */
static json_t *
take_paths(json_t *offer)
{
	json_t *allow = json_object_get(json_object_get(offer, "settings"),
	    "allow");
	json_t *paths = json_array(), *list, *path;
	size_t i;

	for (int kind = RULE_READ; kind <= RULE_SOCKET; kind++) {
		list = json_object_get(allow, settings_allow_key(kind));
		json_array_foreach(list, i, path)
			json_array_append_new(paths,
			    json_pack("[iO]", kind, path));
		json_array_clear(list);
	}
	return paths;
}

static void
remark_if_forbidden(json_t *offer, const char *subject, enum policy_key key)
{
	char *why = policy_forbids(&managed, key, subject);

	if (why != NULL)
		offer_remark(offer, "%s stays %s even if you approve: %s.",
		    subject, key == POLICY_HOSTS ? "closed" : "off", why);
	free(why);
}

static void
remark_on_unsandboxed(json_t *offer, const struct setting_commands *all)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->list[i].unsandboxed)
			remark_if_forbidden(offer, all->list[i].cmd,
			    POLICY_UNSANDBOXED);
}

/* The rest can still be approved, and counts whole if the policy relents. */
static void
remark_on_policy(json_t *offer)
{
	struct settings settings = { 0 };
	const char *rule;
	json_t *file;

	settings_from_json(&settings, json_object_get(offer, "settings"));
	remark_on_unsandboxed(offer, &settings.run);
	remark_on_unsandboxed(offer, &settings.after_land);
	STRV_FOREACH(host, &settings.allow.of[RULE_HOST])
		remark_if_forbidden(offer, host, POLICY_HOSTS);
	if (offer_opens_hosts(offer))
		json_object_foreach(json_object_get(offer, "hosts"), rule, file)
			remark_if_forbidden(offer, rule, POLICY_HOSTS);
	settings_free(&settings);
}

enum step
offer_compose(struct task *t)
{
	json_t *offer = json_pack("{s[] s{} s[] s[] s[] s{} s{} s[]}", "files",
	    "settings", "agents", "copy", "dependencies", "hosts", "tokens",
	    "remarks");
	char *mistake;

	json_object_set_new(t->args, "offer", offer);
	if ((mistake = add_settings(offer, &t->results)) == NULL) {
		add_findings(offer, &t->results);
		remark_on_policy(offer);
		mistake = check_whole(offer);
	}
	if (mistake != NULL)
		return task_fail_with(t, 409, mistake);

	json_object_set_new(t->args, "paths", take_paths(offer));
	t->mark = false;
	return STEP_NEXT;
}
