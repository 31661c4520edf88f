/* The operation that runs a worktree's setup again. */

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
require_approved(struct task *t)
{
	const struct card *card = card_first(t->project, NULL, "settings");

	if (card != NULL)
		return task_fail(t, 409,
		    "the project's settings wait for your answer; "
		    "toyonctl cards shows them, and toyonctl answer %s "
		    "approve accepts them",
		    card->id);
	if (t->project->approval.offer != NULL && t->project->approval.declined)
		return task_fail(t, 409,
		    "you declined the project's settings; "
		    "toyonctl open asks again");
	return STEP_NEXT;
}

static enum step
end_agent_for_trust(struct task *t)
{
	struct worktree *w = t->worktree;

	if (!api_flag(t, "trust"))
		return STEP_NEXT;
	if (w->setup.due && w->setup.guarded)
		return task_wait(t, w);
	if (branch_require_rest(t) != STEP_NEXT)
		return STEP_END;
	agent_end(w, "setup is to run");
	return agent_await_swept(t);
}

static enum step
begin_again(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why;

	if (w->setup.due)
		return STEP_NEXT;

	w->setup.due = true;
	w->setup.guarded = w->setup.touched && !api_flag(t, "trust");
	w->setup.done = 0;
	xstrset(&w->error, "");
	why = worktree_save(w);
	setup_resume(w);
	return why == NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}

static enum step
require_success(struct task *t)
{
	const char *failure = t->worktree->setup.failure;

	return failure == NULL ? STEP_NEXT : task_fail(t, 409, "%s", failure);
}

step_fn *const op_setup[] = { worktree_require_ready, worktree_choose_project,
	SURVEY, SETTINGS_REVIEW, require_approved, end_agent_for_trust,
	begin_again, setup_await, require_success, worktree_reply, NULL };
