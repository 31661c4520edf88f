/* What no rule may open, as the engine last told it. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/terms/policy.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/egress/limits.h"

static struct policy policy;
static bool port_80;
static char *refusal;

bool
limits_set(struct msg *m)
{
	policy_free(&policy);
	policy_get(m, &policy);
	port_80 = msg_get_bool(m);

	free(refusal);
	refusal = policy.fault != NULL ?
	    xasprintf("the managed policy closes all hosts until an "
		      "administrator mends it: %s",
		policy.fault) :
	    xasprintf("the managed policy in %s does not allow it",
		policy.of[POLICY_HOSTS].limited ? policy.of[POLICY_HOSTS].file :
						  "");
	return msg_end(m);
}

bool
limits_hold_port_80(void)
{
	return port_80;
}

/* A domain that an administrator names may be private; * alone is public. */
static enum grant
ceiling(const char *host, unsigned port)
{
	enum grant most = GRANT_NONE;

	if (!policy.of[POLICY_HOSTS].limited)
		return GRANT_EXACT;
	STRV_FOREACH(rule, &policy.of[POLICY_HOSTS].only) {
		if (!host_rule_covers(rule, host, port))
			continue;
		if (!host_rule_is_wildcard(rule) || rule[1] == '.')
			return GRANT_EXACT;
		most = GRANT_WILDCARD;
	}
	return most;
}

enum grant
limits_grant(const char *worktree, const struct strv *rules, const char *host,
    unsigned port)
{
	enum grant given = grant_find(rules, host, port);
	enum grant most = ceiling(host, port);

	/* Doctor's probe has a rule for a decoy of its own, to see one work. */
	if (text_starts(worktree, SPEC_DOCTOR) &&
	    strcmp(host, "localhost") == 0)
		return given;
	return given < most ? given : most;
}

const char *
limits_bar(const char *host, unsigned port)
{
	return ceiling(host, port) == GRANT_NONE ? refusal : NULL;
}
