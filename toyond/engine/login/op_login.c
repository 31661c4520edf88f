/* Signing an agent in, by a key or by its own login, and out. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/agent.h"
#include "toyond/engine/login/keys.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"

#define KEY_MAX (16 * KB)

bool
login_is_barred(const char *agent)
{
	const struct profile *profile = profile_find(agent);

	return profile != NULL && profile->plan_token != NULL &&
	    !policy_allows(&managed, POLICY_PLAN_SIGN_IN, NULL);
}

/* Built-in agents are in every catalog. */
static const struct agent *
agent_of(const struct task *t)
{
	return catalog_find(&survey.catalog, api_text(t, "agent"));
}

static enum step
require_built_in(struct task *t)
{
	if (agent_require(t) == STEP_END)
		return STEP_END;
	if (profile_find(api_text(t, "agent")) == NULL)
		return task_fail(t, 409,
		    "Toyon does not know how %s signs in; put its key under "
		    "\"env\" in agents.json",
		    api_text(t, "agent"));
	return STEP_NEXT;
}

static enum step
require_own_login(struct task *t)
{
	const char *agent = api_text(t, "agent");
	char *why;

	if (!login_is_barred(agent))
		return STEP_NEXT;

	why = policy_forbids(&managed, POLICY_PLAN_SIGN_IN, NULL);
	task_fail(t, 403,
	    "%s, or use an API key or a gateway: toyonctl login %s --key", why,
	    agent);
	free(why);
	return STEP_END;
}

static enum step
require_key_allowed(struct task *t)
{
	const char *agent = api_text(t, "agent"),
		   *gateway = api_text(t, "gateway");
	char *rule;
	enum step next;

	if (login_is_barred(agent) &&
	    text_starts(api_text(t, "key"), profile_find(agent)->plan_token))
		return require_own_login(t);
	if (gateway == NULL)
		return STEP_NEXT;

	rule = host_rule_of_url(gateway);
	next = managed_require(t, POLICY_HOSTS, rule);
	free(rule);
	return next;
}

static bool
is_word(const char *text)
{
	for (const char *c = text; *c != '\0'; c++)
		if (*c <= ' ' || *c > '~')
			return false;
	return strlen(text) <= KEY_MAX;
}

/* No message quotes either: the user may have mixed them up. */
static enum step
check_key(struct task *t)
{
	const char *gateway = api_text(t, "gateway");
	char *rule = gateway != NULL ? host_rule_of_url(gateway) : NULL;
	bool sound = gateway == NULL || (rule != NULL && is_word(gateway));

	free(rule);
	if (!sound)
		return task_fail(t, 400,
		    "the gateway must be an http or https URL");
	if (!is_word(api_text(t, "key")))
		return task_fail(t, 400,
		    "a key is one word of ASCII, of at most %zu KB",
		    KEY_MAX / KB);
	return STEP_NEXT;
}

static enum step
retry_messages(struct task *t)
{
	signin_done(api_text(t, "agent"));
	return STEP_NEXT;
}

static enum step
reply_agent(struct task *t)
{
	const struct agent *agent = agent_of(t);

	events_stale("agents", NULL);
	return client_reply(t,
	    json_pack("{ss so}", "id", agent->id, "name",
		json_text(agent->name)));
}

step_fn *const op_key_store[] = { check_key, SURVEY, require_built_in,
	require_key_allowed, keys_store, retry_messages, reply_agent, NULL };

/* A login has a site of its own, which reaches the agent's hosts alone. */
static struct spec
site_of(const struct agent *agent)
{
	struct spec spec = { .id = xasprintf("login-%s", agent->id),
		.agent = xstrdup(agent->id) };

	catalog_fittings(agent->id, true, &spec.fittings);
	strv_extend(&spec.agent_read, strv_list(&agent->read));
	strv_extend(&spec.hosts, strv_list(&agent->hosts));
	return spec;
}

void
login_command(const struct task *t, struct strv *argv)
{
	struct spec spec = site_of(agent_of(t));
	struct strv env = { 0 };

	catalog_login_command(agent_of(t), spec.id, argv, &env);
	strv_free(&env);
	spec_free(&spec);
}

static enum step
reply_command(struct task *t)
{
	struct strv argv = { 0 };
	json_t *reply;

	if (api_flag(t, "terminal"))
		return task_continue(t, login_in_terminal);

	login_command(t, &argv);
	reply = json_pack("{so si}", "command", json_texts(&argv), "port",
	    (int)profile_find(agent_of(t)->id)->login_port);
	strv_free(&argv);
	return client_reply(t, reply);
}

step_fn *const op_login_begin[] = { SURVEY, require_built_in, require_own_login,
	agent_install, reply_command, NULL };

enum step
login_open_door(struct task *t)
{
	struct strv argv = { 0 }, env = { 0 };
	struct spec spec;
	enum step next;

	if (!client_is_local(t) && !api_flag(t, "terminal"))
		return task_fail(t, 400,
		    "this is for the control socket; use toyonctl login");
	if (require_own_login(t) == STEP_END)
		return STEP_END;

	spec = site_of(agent_of(t));
	catalog_login_command(agent_of(t), spec.id, &argv, &env);
	next = sandboxd_open_for(t, &spec, SANDBOX_LOGIN,
	    api_flag(t, "callback") ? DOOR_SERVICES : DOOR_RUN, &env);
	strv_free(&argv);
	strv_free(&env);
	spec_free(&spec);
	return next;
}

step_fn *const op_login_door[] = { SURVEY, require_built_in, login_open_door,
	client_reply_door, NULL };

enum step
login_job(struct task *t, const char *job, const char *const *args)
{
	struct spec spec = site_of(agent_of(t));
	enum step next = sandboxd_job_for(t, &spec, job, args);

	spec_free(&spec);
	return next;
}

static enum step
clear_site(struct task *t)
{
	return login_job(t, "login-end", NULL);
}

/* A stored key would be used before the new login. */
static enum step
take_login(struct task *t)
{
	static step_fn *const steps[] = { keys_forget, retry_messages,
		reply_agent, NULL };

	if (api_text(t, "failure") != NULL)
		return task_fail(t, 409, "%s", api_text(t, "failure"));
	return api_flag(t, "succeeded") ? task_continue(t, steps) : STEP_NEXT;
}

step_fn *const op_login_end[] = { SURVEY, require_built_in, clear_site,
	take_login, reply_agent, NULL };

static enum step
forget_login(struct task *t)
{
	return login_job(t, "logout", NULL);
}

static enum step
end_agents(struct task *t)
{
	agent_end_idle(api_text(t, "agent"), "it was signed out");
	return STEP_NEXT;
}

step_fn *const op_logout[] = { SURVEY, require_built_in, keys_forget,
	end_agents, forget_login, reply_agent, NULL };
