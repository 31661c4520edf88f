/* The table of built-in agents, and what their profiles share. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "toyond/agents/profile.h"

const struct profile *const profiles[] = { &claude_profile, &codex_profile,
	&opencode_profile, NULL };

const struct profile *
profile_find(const char *id)
{
	const struct profile *const *at = profiles;

	while (*at != NULL && strcmp((*at)->id, id) != 0)
		at++;
	return *at;
}

void
profile_run_script(const char *installed, const char *script, struct strv *argv)
{
	strv_addf(argv, "%s/node_modules/%s/bin/bun", installed, BUN_PACKAGE);

	/*
	 * It starts in the worktree, whose .env could send the user's key
	 * elsewhere and whose bunfig.toml could load code into the adapter.
	 */
	strv_extend(argv,
	    ARGV("--no-env-file", "--config=/dev/null", "--no-install"));
	strv_addf(argv, "%s/node_modules/%s", installed, script);
}

void
profile_configure(struct strv *env, const char *name, json_t *defaults,
    json_t *fixed)
{
	const char *given = strv_getenv(env, name);
	json_t *users = json_loads(given != NULL ? given : "{}", 0, NULL);
	char *text;

	json_object_update_recursive(defaults, users);
	json_object_update_recursive(defaults, fixed);
	text = json_dumps(defaults, JSON_COMPACT);
	strv_setenv(env, name, text);

	free(text);
	json_decref(users);
	json_decref(fixed);
	json_decref(defaults);
}

static bool
starts_with_any(const char *text, const char *const *starts)
{
	for (; starts != NULL && *starts != NULL; starts++)
		if (text_starts(text, *starts))
			return true;
	return false;
}

/*
 * Neither PATH nor NODE_OPTIONS is one: bun has a whole path, and is no Node.
 */
bool
profile_is_loader(const struct profile *profile, const char *variable)
{
	return starts_with_any(variable, profile->loaders) ||
	    starts_with_any(variable,
		ARGV("LD_", "DYLD_",
		    "BUN_OPTIONS=", "BUN_BE_BUN=", "BUN_INSPECT"));
}

void
profile_drop_loaders(const struct profile *profile, struct strv *env)
{
	struct strv kept = { 0 };

	STRV_FOREACH(entry, env)
		if (!profile_is_loader(profile, entry))
			strv_add(&kept, entry);
	strv_free(env);
	*env = kept;
}

void
profile_drop_plan(const struct profile *profile, struct strv *env)
{
	struct strv kept = { 0 };

	STRV_FOREACH(entry, env)
		if (!text_starts(entry, profile->plan_variables) &&
		    strstr(entry, profile->plan_token) == NULL)
			strv_add(&kept, entry);
	strv_free(env);
	*env = kept;
}
