/*
 * Closing a project.  Its worktrees are archived and it leaves the list, but
 * nothing is forgotten: opening it again brings all back.
 */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/helper.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

/* An archive mostly waits, for one small program after another. */
#define AT_ONCE 4

static enum step
require_rest(struct task *t)
{
	const struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == t->project && w->busy &&
		    !api_flag(t, "cancel"))
			return task_fail(t, 409,
			    "the agent of %s is at work; toyonctl cancel %s "
			    "stops it",
			    w->id, w->id);
	json_object_set_new(t->args, "archived", json_array());
	return STEP_NEXT;
}

static enum step
look(struct task *t)
{
	const struct project *p = t->project;

	return sandboxd_errand(t, "inventory",
	    ARGV(p->id, p->root, p->gitdir, "", ""));
}

static enum step
note_gone(struct task *t)
{
	json_object_set_new(t->args, "gone", json_boolean(t->results.n > 0));
	return STEP_NEXT;
}

/* The list is in the order of beginning, as that of ending is chance. */
static void
begin_archive(const struct task *t, struct worktree *w)
{
	struct task *helper = helper_new(t,
	    api_flag(t, "gone") ? op_archive_in_place : op_archive);

	helper->worktree = w;
	json_object_set(helper->args, "cancel",
	    json_object_get(t->args, "cancel"));
	json_array_append_new(json_object_get(t->args, "archived"),
	    json_string(w->id));
}

/* Runs again as each ends.  After a failure no more are begun. */
static enum step
archive_each(struct task *t)
{
	const char *why = helper_failure(t);
	size_t running = helper_count(t);
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (why == NULL && running < AT_ONCE &&
		    w->project == t->project && w->phase != PHASE_ARCHIVED &&
		    !helper_has(t, w)) {
			begin_archive(t, w);
			running++;
		}

	if (running > 0)
		return task_wait(t, t);
	if (why != NULL)
		return task_fail(t, 409,
		    "the project stays open, as a worktree cannot be archived: "
		    "%s",
		    why);
	return STEP_NEXT;
}

static enum step
mark_closed(struct task *t)
{
	struct project *p = t->project;
	const char *why;

	p->closed = true;
	if ((why = project_save(p)) != NULL) {
		p->closed = false;
		return task_fail(t, 500, "%s", why);
	}

	p->spare.wanted = 0;
	card_withdraw_all(p, NULL, NULL);
	events_stale("projects", NULL);
	return STEP_NEXT;
}

static enum step
reply(struct task *t)
{
	json_t *value = project_to_json(t->project);

	sweep_soon();
	json_object_set(value, "archived",
	    json_object_get(t->args, "archived"));
	return client_reply(t, value);
}

step_fn *const op_close[] = { OPEN_PROJECT, require_rest, look, note_gone,
	archive_each, mark_closed, spare_await, spare_drop, reply, NULL };
