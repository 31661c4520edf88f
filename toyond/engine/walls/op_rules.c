/* Adding and removing the rules that open the walls. */

#include <stdlib.h>

#include "lib/terms/home.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/api/token.h"
#include "toyond/engine/machine/branded.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/affected.h"
#include "toyond/engine/worktree/worktree.h"

static enum rule_kind
kind_of(const struct task *t)
{
	return rule_kind_find(api_text(t, "kind"));
}

static struct strv *
values_of(const struct task *t)
{
	return t->worktree != NULL ? &t->worktree->rules.of[kind_of(t)] :
				     &t->project->rules.of[kind_of(t)];
}

static enum step
find_scope(struct task *t)
{
	const char *id = api_text(t, "worktree");
	char *why;

	if (kind_of(t) == RULE_KINDS)
		return task_fail(t, 400,
		    "a rule is for a host, mute, read, write, socket or env, "
		    "not \"%s\"",
		    api_text(t, "kind"));
	if ((id == NULL) == (api_text(t, "project") == NULL))
		return task_fail(t, 400, "give a project or a worktree");

	if (id != NULL && (t->worktree = worktree_find(id, &why)) == NULL)
		return task_fail_with(t, 404, why);
	return STEP_NEXT;
}

/*
 * Only toyon-sandboxd can see where a path leads, and whether it may be opened.
 */
static enum step
examine_path(struct task *t)
{
	const struct project *p = t->worktree != NULL ? t->worktree->project :
							t->project;
	const char *path = api_text(t, "value");

	if (!rule_kind_is_path(kind_of(t)))
		return STEP_NEXT;
	if (path[0] != '/')
		return task_fail(t, 400, "\"%s\" is not an absolute path",
		    path);

	task_tolerate(t);
	return sandboxd_job_for(t,
	    &(struct spec){ .id = "rule",
		.project = p->id,
		.root = p->root,
		.gitdir = p->gitdir },
	    "rule", ARGV(rule_kind_name(kind_of(t)), path));
}

/* A rule that exists keeps its spelling, so that it can always be revoked. */
static enum step
clean_value(struct task *t)
{
	const char *value = api_text(t, "value"), *why;
	json_t *checked;
	char *clean;

	if (strv_has(values_of(t), value))
		return STEP_NEXT;

	if (rule_kind_is_path(kind_of(t))) {
		if (t->error != NULL)
			return task_fail(t, 409, "%s", t->error);
		value = task_result(t, 0);
	}
	if ((clean = rule_clean(kind_of(t), value, &why)) == NULL)
		return task_fail(t, 400, "\"%s\" cannot be a rule: %s", value,
		    why);

	checked = json_string(clean);
	free(clean);
	if (checked == NULL)
		return task_fail(t, 400, "\"%s\" is not UTF-8", value);
	json_object_set_new(t->args, "value", checked);
	return STEP_NEXT;
}

static bool
in_scope(const struct task *t, const struct worktree *w)
{
	return w == t->worktree || w->project == t->project;
}

/* Stores the changed list, or puts the old one back.  Takes the old one. */
static enum step
commit_change(struct task *t, struct strv *old)
{
	const char *why = t->worktree != NULL ? worktree_save(t->worktree) :
						project_save(t->project);
	struct worktree *w;

	if (why != NULL) {
		strv_free(values_of(t));
		*values_of(t) = *old;
		return task_fail(t, 500, "%s", why);
	}

	if (!strv_equal(old, values_of(t)))
		TAILQ_FOREACH(w, &worktrees, entry)
			if (in_scope(t, w))
				affected_add(t, w);
	strv_free(old);
	return STEP_NEXT;
}

static bool
is_own_port(const char *rule)
{
	return host_rule_covers(rule, "localhost", (unsigned)home_port()) ||
	    (branded_held() && host_rule_covers(rule, "localhost", 80));
}

static enum step
add_rule(struct task *t)
{
	const char *value = api_text(t, "value");
	struct strv old = { 0 };

	if (kind_of(t) == RULE_HOST && is_own_port(value))
		return task_fail(t, 409,
		    "%s is Toyon's own API, which no rule opens", value);
	if (kind_of(t) == RULE_HOST &&
	    managed_require(t, POLICY_HOSTS, value) == STEP_END)
		return STEP_END;
	if (kind_of(t) == RULE_ENV && getenv(value) != NULL &&
	    token_is_in(getenv(value)))
		return task_fail(t, 409,
		    "%s holds Toyon's token, which no rule passes on", value);
	if (values_of(t)->n >= RULES_MAX)
		return task_fail(t, 409,
		    "there are %d such rules already; revoke one", RULES_MAX);

	strv_extend(&old, strv_list(values_of(t)));
	strv_add_once(values_of(t), value);
	return commit_change(t, &old);
}

static enum step
remove_rule(struct task *t)
{
	const char *value = api_text(t, "value");
	struct strv old = { 0 };

	if (!strv_has(values_of(t), value))
		return task_fail(t, 404,
		    "this %s has no rule \"%s %s\"; toyonctl walls says where "
		    "each comes from",
		    t->worktree != NULL ? "worktree" : "project",
		    api_text(t, "kind"), value);

	strv_extend(&old, strv_list(values_of(t)));
	strv_remove(values_of(t), value);
	return commit_change(t, &old);
}

static enum step
enforce(struct task *t)
{
	struct worktree *w = affected_next(t);
	enum rule_kind kind = kind_of(t);

	if (w == NULL)
		return STEP_NEXT;

	if (kind != RULE_HOST && kind != RULE_MUTE)
		agent_end(w,
		    "the walls were changed; a message resumes the "
		    "conversation");

	/* A process keeps a variable for life. */
	return affected_enforce(t, w,
	    kind == RULE_ENV && !strv_has(values_of(t), api_text(t, "value")));
}

static bool
still_in_force(const struct task *t)
{
	const struct worktree *w;
	struct strv values = { 0 };
	bool found;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (in_scope(t, w))
			walls_rules(w, kind_of(t), &values);
	found = strv_has(&values, api_text(t, "value"));
	strv_free(&values);
	return found;
}

static bool
is_narrowed(const char *rule)
{
	struct strv left = { 0 };
	bool whole;

	policy_narrow_host(&managed, rule, &left);
	whole = strv_has(&left, rule);
	strv_free(&left);
	return !whole;
}

static const char *
advice(const struct task *t)
{
	const char *value = api_text(t, "value");

	if (!strv_has(values_of(t), value))
		return still_in_force(t) ?
		    "Another rule still says the same; toyonctl walls shows "
		    "which." :
		    NULL;
	if (kind_of(t) == RULE_HOST && is_narrowed(value))
		return "The managed policy leaves only part of it open; "
		       "toyonctl walls shows which.";
	if (kind_of(t) == RULE_HOST && text_starts(value, "localhost:"))
		return "A worktree's own server on that port comes first; "
		       "while there is none, connections reach this machine's.";
	if (kind_of(t) == RULE_ENV && getenv(value) == NULL)
		return "The daemon has no such variable; export it, and run "
		       "toyonctl restart.";
	return NULL;
}

static enum step
reply_rule(struct task *t)
{
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (in_scope(t, w))
			events_stale("walls", w);
	return client_reply(t,
	    json_pack("{ss ss ss?}", "kind", api_text(t, "kind"), "value",
		api_text(t, "value"), "note", advice(t)));
}

#define FIND_RULE                                                         \
	find_scope, SURVEY, project_inspect, project_adopt, examine_path, \
	    clean_value

step_fn *const op_allow[] = { FIND_RULE, add_rule, enforce, reply_rule, NULL };
step_fn *const op_revoke[] = { FIND_RULE, remove_rule, enforce, reply_rule,
	NULL };
