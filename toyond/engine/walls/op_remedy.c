/* What can be done about a refusal. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/host.h"
#include "lib/terms/remedy.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

static json_t *
remedy(const char *state, const char *kind, const char *value, const char *why)
{
	return json_pack("{ss ss? so so}", "state", state, "kind", kind,
	    "value", json_text(value), "why", json_text(why));
}

static bool
is_open(const struct worktree *w, const char *host, unsigned port)
{
	json_t *rows = walls_explain_hosts(w), *row;
	bool open = false;
	size_t i;

	json_array_foreach(rows, i, row)
		open |= host_rule_covers(json_get_string(row, "host"), host,
		    port);
	json_decref(rows);
	return open;
}

static json_t *
judge_host(const struct worktree *w, const char *rule)
{
	unsigned port;
	char *host = host_rule_split(rule, &port);
	char *why = policy_forbids(&managed, POLICY_HOSTS, rule);
	json_t *found;

	if (why != NULL)
		found = remedy("fixed", NULL, NULL, why);
	else if (is_open(w, host, port))
		found = remedy("allowed", "host", rule, NULL);
	else
		found = remedy(refusals_are_muted(w, host, port) ? "muted" :
								   "closed",
		    "host", rule, NULL);
	free(why);
	free(host);
	return found;
}

json_t *
remedy_of_connection(const struct worktree *w, const char *target)
{
	const char *why;
	char *rule = host_rule_clean(target, &why);
	json_t *found;

	/* A sandbox chose the name, and one click is not to open many hosts. */
	if (rule == NULL || host_rule_is_wildcard(rule))
		found = remedy("fixed", NULL, NULL, NULL);
	else
		found = judge_host(w, rule);
	free(rule);
	return found;
}

static json_t *
judge_write(const struct worktree *w, const char *target)
{
	char *folder = worktree_files(w);
	char *place = remedy_for_write(target, folder);
	struct strv rules = { 0 };
	bool open = false;
	json_t *found;

	walls_rules(w, RULE_WRITE, &rules);
	STRV_FOREACH(rule, &rules)
		open |= path_within(target, rule);

	if (place == NULL)
		found = remedy("fixed", NULL, NULL, NULL);
	else
		found = remedy(open ? "allowed" : "closed", "write", place,
		    NULL);
	strv_free(&rules);
	free(place);
	free(folder);
	return found;
}

static enum step
judge(struct task *t)
{
	const char *what = api_text(t, "what"), *target = api_text(t, "target");

	if (strcmp(what, "network") == 0)
		return client_reply(t,
		    remedy_of_connection(t->worktree, target));
	if (strcmp(what, "write") == 0)
		return client_reply(t, judge_write(t->worktree, target));
	if (strcmp(what, "command") == 0)
		return client_reply(t, remedy("fixed", NULL, NULL, NULL));
	return task_fail(t, 400,
	    "a refusal is of a write, a command or the network, not \"%s\"",
	    what);
}

step_fn *const op_remedy[] = { SURVEY, judge, NULL };
