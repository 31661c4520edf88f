/* The agents that there are: those built in, and those in agents.json. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/agents/catalog.h"
#include "toyond/agents/entry.h"
#include "toyond/agents/profile.h"

#define FILE_NAME "agents.json"

static struct agent *
find(const struct catalog *catalog, const char *id)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (strcmp(catalog->agents[i].id, id) == 0)
			return &catalog->agents[i];
	return NULL;
}

static struct agent *
add(struct catalog *catalog, const char *id, const char *name)
{
	struct agent *agent;

	catalog->agents = xreallocarray(catalog->agents, catalog->count + 1,
	    sizeof(*agent));
	agent = &catalog->agents[catalog->count++];
	*agent = (struct agent){ .id = xstrdup(id), .name = xstrdup(name) };
	return agent;
}

static void
add_built_in(struct catalog *catalog)
{
	for (const struct profile *const *p = profiles; *p != NULL; p++)
		strv_extend(&add(catalog, (*p)->id, (*p)->name)->hosts,
		    (*p)->hosts);
}

/* Toyon's own settings have to be laid over these. */
static char *
check_settings(const struct agent *agent, const char *name)
{
	const char *text = name != NULL ? strv_getenv(&agent->env, name) : NULL;
	json_t *settings = json_loads(text != NULL ? text : "{}", 0, NULL);
	bool sound = json_is_object(settings);

	json_decref(settings);
	return sound ? NULL : xasprintf("env: %s must be a JSON object", name);
}

static char *
add_entry(struct catalog *catalog, const char *id, json_t *entry)
{
	struct agent *agent = find(catalog, id);
	bool built_in = agent != NULL;
	char *wrong;

	if (!text_is_id(id))
		return xstrdup("an agent's id is made of up to 64 letters, "
			       "digits, dashes and underscores");
	if (!built_in)
		agent = add(catalog, id, id);
	if ((wrong = entry_read(agent, entry)) != NULL)
		return wrong;

	if (!built_in && !agent->has_command)
		return xstrdup("no such agent is built in, so it needs a "
			       "\"command\"");

	agent->custom = agent->argv.n > 0;
	STRV_FOREACH(variable, &agent->env)
		if (built_in && profile_is_loader(profile_find(id), variable))
			agent->custom = true;
	return built_in ? check_settings(agent, profile_find(id)->settings) :
			  NULL;
}

static char *
add_file(struct catalog *catalog, const char *text, size_t len)
{
	char *error = NULL, *wrong;
	json_t *file, *entry;
	const char *id;

	if ((file = json_load_written(text, len, FILE_NAME, &error)) == NULL)
		return error;
	if (!json_is_object(file))
		error = xstrdup(FILE_NAME
		    ": it must look like {\"ID\": {\"command\": \"...\"}}");

	json_object_foreach(file, id, entry) {
		if ((wrong = add_entry(catalog, id, entry)) == NULL)
			continue;
		error = xasprintf(FILE_NAME ": \"%s\": %s", id, wrong);
		free(wrong);
		break;
	}
	json_decref(file);
	return error;
}

/* Returns the value if it took one from the daemon's environment. */
static const char *
inherit(struct agent *agent, const char *name)
{
	const char *value = getenv(name);

	if (value == NULL || value[0] == '\0' ||
	    strv_getenv(&agent->env, name) != NULL)
		return NULL;
	strv_setenv(&agent->env, name, value);
	return value;
}

static void
inherit_sign_in(struct agent *agent, const struct profile *profile)
{
	const char *const *names = profile->credentials;
	const char *url = inherit(agent, profile->base_url);
	char *rule = url != NULL ? host_rule_of_url(url) : NULL;

	if (rule != NULL)
		strv_add_once(&agent->hosts, rule);
	free(rule);

	/* A gateway that has its own token must not be sent the user's key. */
	for (size_t i = 0; names[i] != NULL; i++)
		if (strv_getenv(&agent->env, names[i]) != NULL)
			return;
	for (size_t i = 0; names[i] != NULL; i++)
		inherit(agent, names[i]);
}

char *
catalog_load(struct catalog *catalog, const char *text, size_t len)
{
	char *error = NULL;

	add_built_in(catalog);
	if (strlen(text) != len || !json_is_blank(text))
		error = add_file(catalog, text, len);
	if (error != NULL) {
		catalog_free(catalog);
		add_built_in(catalog);
	}

	for (const struct profile *const *p = profiles; *p != NULL; p++) {
		struct agent *agent = find(catalog, (*p)->id);

		inherit_sign_in(agent, *p);
		if (!agent->has_command)
			strv_extend(&agent->packages, (*p)->packages);
	}
	return error;
}

const struct agent *
catalog_find(const struct catalog *catalog, const char *id)
{
	return find(catalog, id);
}

void
catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++) {
		struct agent *agent = &catalog->agents[i];

		free(agent->id);
		free(agent->name);
		strv_free(&agent->packages);
		strv_free(&agent->hosts);
		strv_free(&agent->read);
		strv_free(&agent->argv);
		strv_free(&agent->env);
	}
	free(catalog->agents);
	*catalog = (struct catalog){ 0 };
}

static void
unset(struct strv *env, const char *name)
{
	const char *value = strv_getenv(env, name);
	char *entry = xasprintf("%s=%s", name, value != NULL ? value : "");

	strv_remove(env, entry);
	free(entry);
}

void
catalog_sign_in(struct catalog *catalog, const char *id, const char *key,
    const char *url)
{
	const struct profile *profile = profile_find(id);
	struct agent *agent = find(catalog, id);
	const char *variable = profile->credentials[0];
	char *rule = url != NULL ? host_rule_of_url(url) : NULL;

	/* A gateway must not be sent any key but its own. */
	for (size_t i = 0; profile->credentials[i] != NULL; i++)
		unset(&agent->env, profile->credentials[i]);

	if (rule != NULL) {
		strv_add_once(&agent->hosts, rule);
		strv_setenv(&agent->env, profile->base_url, url);
		if (profile->gateway_token != NULL)
			variable = profile->gateway_token;
	}
	strv_setenv(&agent->env, variable, key);
	free(rule);
}

static struct places
places_of(const struct agent *agent, const char *site)
{
	return (struct places){ home_path("agents/%s", agent->id),
		home_path("logins/%s", agent->id),
		home_path("worktrees/%s/agent", site),
		home_path("worktrees/%s/files", site) };
}

static void
places_free(struct places *at)
{
	free(at->installed);
	free(at->login);
	free(at->state);
	free(at->files);
}

void
catalog_command(const struct agent *agent, const char *worktree,
    const struct launch *launch, struct strv *argv, struct strv *env)
{
	const struct profile *profile = profile_find(agent->id);
	struct places at = places_of(agent, worktree);

	if (!agent->has_command) {
		profile->command(&at, argv);
		profile_drop_loaders(profile, env);

		/* Its settings can name programs too. */
		if (profile->settings != NULL)
			unset(env, profile->settings);
	}
	strv_extend(argv, strv_list(&agent->argv));

	/* Ours come last, so that agents.json cannot replace them. */
	strv_extend(env, strv_list(&agent->env));
	strv_setenv(env, "TOYON_AGENT_STATE", at.state);
	if (profile != NULL)
		profile->environment(launch, &at, env);
	places_free(&at);
}

void
catalog_login_command(const struct agent *agent, const char *site,
    struct strv *argv, struct strv *env)
{
	const struct profile *profile = profile_find(agent->id);
	struct places at = places_of(agent, site);

	profile->login(&at, argv);
	strv_extend(env, strv_list(&agent->env));
	strv_setenv(env, "TOYON_AGENT_STATE", at.state);
	profile->environment(&(struct launch){ .trusted = true }, &at, env);
	places_free(&at);
}

static void
add_fittings(struct strv *list, const struct fitting *f)
{
	for (; f != NULL && f->path != NULL; f++)
		fitting_add(list, *f);
}

void
catalog_fittings(const char *id, bool trusted, struct strv *list)
{
	const struct profile *profile = profile_find(id);

	if (profile != NULL)
		add_fittings(list, profile->fittings);
	if (profile != NULL && !trusted)
		add_fittings(list, profile->wary_fittings);
}
