/* Showing a worktree's walls. */

#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
list_paths(struct task *t)
{
	return sandboxd_job(t, "walls", NULL);
}

static void
list_rules(json_t *rows, const struct rules *rules, const char *scope)
{
	for (enum rule_kind kind = 0; kind < RULE_KINDS; kind++)
		STRV_FOREACH(value, &rules->of[kind])
			json_array_append_new(rows,
			    json_pack("{ss so ss}", "kind",
				rule_kind_name(kind), "value", json_text(value),
				"scope", scope));
}

static json_t *
rules_of(const struct worktree *w)
{
	json_t *rows = json_array();

	list_rules(rows, &w->rules, "worktree");
	list_rules(rows, &w->project->rules, "project");
	list_rules(rows, &w->project->settings.allow, "settings");
	return rows;
}

static enum step
reply_walls(struct task *t)
{
	const struct worktree *w = t->worktree;
	json_t *paths = json_array(), *reply;
	struct strv muted = { 0 };

	for (size_t i = 0; i < t->results.n; i += 4)
		json_array_append_new(paths,
		    json_pack("{so so so so}", "path",
			json_text(task_result(t, i)), "access",
			json_text(task_result(t, i + 1)), "sandbox",
			json_text(task_result(t, i + 2)), "why",
			json_text(task_result(t, i + 3))));

	walls_rules(w, RULE_MUTE, &muted);
	reply = json_pack("{so so so so so}", "paths", paths, "hosts",
	    walls_explain_hosts(w), "env", walls_explain_env(w), "muted",
	    json_texts(&muted), "refused", refusals_to_json(w));
	json_object_set_new(reply, "rules", rules_of(w));
	walls_explain_policy(reply);
	strv_free(&muted);
	return client_reply(t, reply);
}

step_fn *const op_walls[] = { worktree_require_ready, SURVEY, list_paths,
	reply_walls, NULL };
