/* What the engine knows of the machine but cannot read for itself. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/login/keys.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

struct survey survey;

enum step
survey_begin(struct task *t)
{
	managed_ask(t);
	return sandboxd_errand(t, "survey", NULL);
}

enum step
survey_begin_if_asleep(struct task *t)
{
	if (!survey.taken || !t->worktree->awake)
		return survey_begin(t);

	t->mark = 0;
	return STEP_NEXT;
}

static void
take_catalog(const char *text, const char *unreadable)
{
	struct catalog fresh = { 0 };

	free(survey.catalog_fault);
	survey.catalog_fault = catalog_load(&fresh, text, strlen(text));
	keys_add_to(&fresh);
	if (*unreadable != '\0')
		xstrset(&survey.catalog_fault, unreadable);

	/* A slip in the file must not change the walls of an agent at work. */
	if (survey.catalog_fault != NULL && survey.taken)
		catalog_free(&fresh);
	else {
		catalog_free(&survey.catalog);
		survey.catalog = fresh;
	}
}

static void
take_agents(const struct task *t)
{
	struct strv logins = { 0 }, adapters = { 0 };

	strv_split(&logins, task_result(t, 4), " ");
	for (size_t i = 5; i < t->results.n; i += 2)
		strv_setenv(&adapters, task_result(t, i),
		    task_result(t, i + 1));
	if (!strv_equal(&logins, &survey.logins) ||
	    !strv_equal(&adapters, &survey.adapters))
		events_stale("agents", NULL);

	strv_free(&survey.logins);
	strv_free(&survey.adapters);
	survey.logins = logins;
	survey.adapters = adapters;
}

enum step
survey_finish(struct task *t)
{
	if (t->mark == 0)
		return STEP_NEXT;
	if (managed_await(t) == STEP_WAIT)
		return STEP_WAIT;

	take_catalog(task_result(t, 0), task_result(t, 1));

	strv_free(&survey.mirrors);
	strv_split(&survey.mirrors, task_result(t, 2), " ");

	strv_free(&survey.withheld);
	strv_split(&survey.withheld, task_result(t, 3), " ");

	take_agents(t);

	survey.taken = true;
	return STEP_NEXT;
}

/* A built-in agent's user would not know what made it a custom one. */
static char *
forbidden(const struct agent *agent)
{
	char *why = policy_forbids_agent(&managed, agent->id, agent->custom);
	char *longer;

	if (!agent->custom || agent->has_command || managed.fault != NULL ||
	    policy_allows(&managed, POLICY_CUSTOM_AGENTS, agent->id))
		return why;
	longer = xasprintf("%s, or take out of agents.json the args and the "
			   "variables that load code into %s, which "
			   "toyon-policy(5) lists",
	    why, agent->id);
	free(why);
	return longer;
}

const struct agent *
survey_agent(const char *id, char **why)
{
	const struct agent *agent = catalog_find(&survey.catalog, id);

	if (survey.catalog_fault != NULL)
		*why = xstrdup(survey.catalog_fault);
	else if (agent == NULL)
		*why = xasprintf("there is no agent \"%s\"; toyonctl agents "
				 "lists them, and %s/agents.json adds more",
		    id, home_dir());
	else
		*why = forbidden(agent);
	return *why == NULL ? agent : NULL;
}

bool
survey_installed(const struct agent *agent)
{
	const char *have = strv_getenv(&survey.adapters, agent->id);
	char *want = strv_join(&agent->packages, " ");
	bool installed = strcmp(have != NULL ? have : "", want) == 0;

	free(want);
	return installed || agent->has_command;
}

bool
survey_signed_in(const struct agent *agent)
{
	const struct profile *profile = profile_find(agent->id);

	if (agent->has_command ||
	    (strv_has(&survey.logins, agent->id) &&
		!login_is_barred(agent->id)))
		return true;
	for (size_t i = 0; profile->credentials[i] != NULL; i++) {
		const char *key = strv_getenv(&agent->env,
		    profile->credentials[i]);

		if (key != NULL && *key != '\0')
			return true;
	}
	return false;
}
