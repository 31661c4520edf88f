/* Listing and showing worktrees, waiting for one, and putting one to sleep. */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
list(struct task *t)
{
	bool brief = api_flag(t, "brief");
	json_t *all = json_array();
	const struct worktree *w;

	if (api_flag(t, "all"))
		worktree_read_archive();
	STRV_FOREACH(fault, store_faults())
		task_progress(t, fault);
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->phase != PHASE_ARCHIVED || api_flag(t, "all"))
			json_array_append_new(all,
			    brief ? worktree_to_brief(w) : worktree_to_json(w));
	return client_reply(t, all);
}

step_fn *const op_worktrees[] = { managed_await_first, list, NULL };

enum step
worktree_reply(struct task *t)
{
	return client_reply(t, worktree_to_json(t->worktree));
}

step_fn *const op_show[] = { managed_await_first, worktree_reply, NULL };

enum step
worktree_choose_project(struct task *t)
{
	t->project = t->worktree->project;
	return STEP_NEXT;
}

enum step
worktree_await_made(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase == PHASE_PREPARING || w->removing)
		return task_wait(t, w);
	return STEP_NEXT;
}

enum step
worktree_require_ready(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase == PHASE_ARCHIVED && !w->removing)
		return task_fail(t, 409,
		    "%s is archived; toyonctl restore %s brings it back", w->id,
		    w->id);
	if (w->phase != PHASE_BROKEN)
		return worktree_await_made(t);
	return task_fail(t, 409,
	    "%s was never finished (%s); toyonctl rm %s removes it", w->id,
	    w->error, w->id);
}

enum step
worktree_require_made(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase == PHASE_ARCHIVED && !w->removing)
		return STEP_NEXT;
	return worktree_require_ready(t);
}

/* A message on its way to the chat counts, and so do the turn's commits. */
static enum step
await_rest(struct task *t)
{
	struct worktree *w = t->worktree;
	enum worktree_state state = worktree_state(w);

	if (state == STATE_PREPARING || state == STATE_WORKING ||
	    task_calls(&w->chat.chan) || w->sync.turn_unsynced ||
	    check_pending(&w->check) || w->review.measuring > 0)
		return task_wait(t, w);
	return STEP_NEXT;
}

step_fn *const op_wait[] = { await_rest, worktree_reply, NULL };

static enum step
stop_sandboxes(struct task *t)
{
	agent_end(t->worktree, "the worktree was put to sleep");
	supervisor_rest(t->worktree);
	return sandboxd_stop(t, t->worktree);
}

/* An exchange of refs that is due would wake the worktree again at once. */
static enum step
await_sync(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->sync.running && t->mark++ == 0)
		return task_wait(t, w);
	return STEP_NEXT;
}

step_fn *const op_sleep[] = { worktree_require_ready, await_sync,
	stop_sandboxes, worktree_reply, NULL };
