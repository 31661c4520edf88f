/* The managed policy, as toyon-policyd tells it to the engine. */

#include <stdlib.h>

#include "lib/policy.h"
#include "lib/xmalloc.h"

void
policy_put(struct msg *m, const struct policy *p)
{
	msg_put_str(m, p->file);
	msg_put_str(m, p->fault);
	msg_put_bool(m, p->no_custom_agents);
	msg_put_bool(m, p->limits_agents);
	msg_put_strv(m, &p->agents);
}

static char *
get_optional(struct msg *m)
{
	const char *text = msg_get_str(m);

	return *text != '\0' ? xstrdup(text) : NULL;
}

void
policy_get(struct msg *m, struct policy *p)
{
	*p = (struct policy){ 0 };
	p->file = get_optional(m);
	p->fault = get_optional(m);
	p->no_custom_agents = msg_get_bool(m);
	p->limits_agents = msg_get_bool(m);
	msg_get_strv(m, &p->agents);
}

void
policy_close(struct policy *p, const char *fault)
{
	xstrset(&p->fault, fault);
	p->no_custom_agents = true;
	p->limits_agents = true;
	strv_free(&p->agents);
}

char *
policy_forbids_agent(const struct policy *p, const char *id, bool custom)
{
	if (p->fault != NULL)
		return xasprintf("no agent may run until an administrator "
				 "mends the managed policy: %s",
		    p->fault);
	if (custom && p->no_custom_agents)
		return xasprintf("the managed policy in %s turns off custom "
				 "agents such as %s; ask your administrator",
		    p->file, id);
	if (p->limits_agents && !strv_has(&p->agents, id))
		return xasprintf("the managed policy in %s does not allow the "
				 "agent %s; ask your administrator",
		    p->file, id);
	return NULL;
}

void
policy_free(struct policy *p)
{
	free(p->file);
	free(p->fault);
	strv_free(&p->agents);
	*p = (struct policy){ 0 };
}
