/* Removing a worktree, with its branch and its chat. */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/teardown.h"
#include "toyond/engine/worktree/worktree.h"

static bool
is_forced(const struct task *t)
{
	return api_flag(t, "force") || t->worktree->phase == PHASE_BROKEN;
}

/* What follows cannot be undone, so any refusal has to come before it. */
static enum step
begin_removal(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w->busy && !is_forced(t))
		return task_fail(t, 409,
		    "the agent is at work; toyonctl cancel %s stops it", w->id);

	w->removing = true;
	agent_end(w, "the worktree is being removed");
	if (is_forced(t) && !teardown_needed(w))
		return STEP_NEXT;

	task_tolerate(t);
	return is_forced(t) ? sandboxd_stop(t, w) :
			      sandboxd_job(t, "remove", ARGV("check"));
}

static enum step
refuse_removal(struct task *t, const char *why)
{
	t->worktree->removing = false;
	task_wake(t->worktree);
	return task_fail(t, 409, "%s", why);
}

static enum step
require_removable(struct task *t)
{
	return t->error == NULL ? STEP_NEXT : refuse_removal(t, t->error);
}

/* What a teardown wrote is nobody's work. */
static enum step
remove_files(struct task *t)
{
	unfinished_begin(t, DOING_REMOVE);
	task_tolerate(t);
	return sandboxd_job(t, "remove", ARGV("force"));
}

static enum step
remove_record(struct task *t)
{
	struct worktree *w = t->worktree;
	json_t *was = worktree_to_json(w);
	const char *why = t->error;

	if (why == NULL && (why = worktree_destroy(w, t)) == NULL)
		return client_reply(t, was);

	json_decref(was);
	return refuse_removal(t, why);
}

step_fn *const op_remove[] = { SURVEY, worktree_await_made, begin_removal,
	require_removable, teardown_run, remove_files, task_once_more,
	remove_record, NULL };
