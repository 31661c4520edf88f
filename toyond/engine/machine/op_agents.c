/* Listing the agents, and installing one. */

#include <stdlib.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/agent.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/store.h"

static json_t *
agent_to_json(const struct agent *agent, bool installed)
{
	return json_pack("{ss so sb sb}", "id", agent->id, "name",
	    json_text(agent->name), "installed", installed, "signedIn",
	    survey_signed_in(agent));
}

/* One that the policy forbids does not exist. */
static enum step
list_agents(struct task *t)
{
	json_t *all;

	if (survey.catalog_fault != NULL)
		return task_fail(t, 409, "%s", survey.catalog_fault);
	if (managed.fault != NULL)
		return task_fail(t, 409,
		    "the managed policy turns all agents off: %s",
		    managed.fault);

	all = json_array();
	for (size_t i = 0; i < survey.catalog.count; i++) {
		const struct agent *agent;
		char *why;

		agent = survey_agent(survey.catalog.agents[i].id, &why);
		if (agent != NULL)
			json_array_append_new(all,
			    agent_to_json(agent, survey_installed(agent)));
		free(why);
	}
	return client_reply(t, all);
}

step_fn *const op_agents[] = { SURVEY, list_agents, NULL };

static enum step
reply_installed(struct task *t)
{
	if (agent_require(t) == STEP_END)
		return STEP_END;
	events_stale("agents", NULL);
	return client_reply(t,
	    agent_to_json(catalog_find(&survey.catalog, api_text(t, "agent")),
		true));
}

step_fn *const op_install[] = { SURVEY, agent_install, reply_installed, NULL };
