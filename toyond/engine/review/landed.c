/*
 * What follows a landing: the worktree catches up, and afterLand runs.  The
 * task's argument "reply" gathers the answer as the steps go by.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/order.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/landed.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

/* Where they are in the results of the job "publish". */
#define CALLOUTS_FIRST 3

static json_t *
reply_of(const struct task *t)
{
	return json_object_get(t->args, "reply");
}

static enum step
follow(struct task *t)
{
	const json_t *reply = reply_of(t);

	task_tolerate(t);
	return sandboxd_job(t, "follow",
	    ARGV(json_get_string(reply, "commit"),
		json_get_string(reply, "head")));
}

/* The work has landed, so from here on a failure is only a warning. */
static void
warn(struct task *t, json_t *text)
{
	chat_note(t->worktree, "%s", json_string_value(text));
	json_array_append_new(json_object_get(reply_of(t), "warnings"), text);
}

static enum step
close_order(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (t->error != NULL)
		warn(t,
		    json_sprintf("The worktree could not move to what landed "
				 "(%s); run toyonctl sync %s.",
			t->error, w->id));
	strv_free(&t->worktree->landing.order);
	unfinished_begin(t, DOING_AFTER_LAND);

	t->mark = 0;
	if (w->project->settings.after_land.count > 0 &&
	    strcmp(json_get_string(t->args, "checkout"), w->project->root) !=
		0) {
		warn(t,
		    json_sprintf("afterLand did not run, because the main "
				 "checkout is not on %s.",
			w->base));
		t->mark = UINT64_MAX;
	}
	return STEP_NEXT;
}

/* Of the command that the argument "ran" names.  It warns if so. */
static bool
last_failed(struct task *t)
{
	const char *ran = api_text(t, "ran");
	char *text;

	if (ran == NULL ||
	    (t->error == NULL && strcmp(task_result(t, 0), "0") == 0))
		return false;
	text = xasprintf("afterLand stopped at %s: %s%s\n%s", ran,
	    t->error != NULL ? t->error : "exit code ", task_result(t, 0),
	    task_result(t, 1));
	warn(t, json_text(text));
	free(text);
	json_object_set_new(reply_of(t), "afterLandFailed", json_true());
	return true;
}

/* Runs again for each command. */
static enum step
after_land(struct task *t)
{
	const struct setting_commands *all =
	    &t->worktree->project->settings.after_land;
	const struct setting_command *c;
	enum step next;
	char *why;

	if (last_failed(t) || t->mark >= all->count)
		return STEP_NEXT;

	c = &all->list[t->mark];
	if (c->unsandboxed &&
	    (why = policy_forbids(&managed, POLICY_UNSANDBOXED, NULL)) !=
		NULL) {
		warn(t,
		    json_sprintf("afterLand stopped before %s: %s", c->cmd,
			why));
		free(why);
		return STEP_NEXT;
	}
	task_tolerate(t);
	next = sandboxd_job(t, "after-land",
	    ARGV(c->cmd, c->unsandboxed ? "unsandboxed" : ""));
	if (t->calling) {
		json_object_set_new(t->args, "ran", json_text(c->cmd));
		t->mark++;
		task_repeat(t);
	}
	return next;
}

/* What landed may have changed them. */
static enum step
review_settings(struct task *t)
{
	approval_review_soon(t->worktree->project);
	return STEP_NEXT;
}

static enum step
flush_rows(struct task *t)
{
	task_tolerate(t);
	return chat_flush(t);
}

enum step
landed_announce(struct task *t)
{
	static step_fn *const landed[] = { follow, task_once_more, close_order,
		after_land, review_settings, review_measure,
		variants_archive_rest, flush_rows, branch_reply, NULL };
	static step_fn *const proposed[] = { variants_archive_rest, flush_rows,
		branch_reply, NULL };
	struct worktree *w = t->worktree;
	char *const *order = w->landing.order.v;
	const char *url;
	json_t *reply = json_pack("{so ss so so so s[] sn}", "commit",
	    json_text(order[ORDER_WORK]), "base", w->base, "route",
	    json_text(order[ORDER_ROUTE]), "head", json_text(task_result(t, 1)),
	    "callouts", task_results_from(t, CALLOUTS_FIRST), "warnings", "pr");

	json_object_set_new(t->args, "reply", reply);
	if (strcmp(task_result(t, 0), "landed") == 0) {
		json_object_set_new(t->args, "checkout",
		    json_text(task_result(t, 2)));
		chat_note(w, "Landed %.12s on %s.", order[ORDER_WORK], w->base);
		return task_continue(t, landed);
	}

	strv_free(&w->landing.order);
	w->unfinished.doing = DOING_NOTHING;
	json_object_set_new(reply, "pr",
	    landing_note_pull(w, task_result(t, 2)));
	url = json_get_string(w->landing.pull, "url");
	chat_note(w, "Pushed %.12s for review: %s", task_result(t, 1),
	    url != NULL ? url : "");
	return task_continue(t, proposed);
}
