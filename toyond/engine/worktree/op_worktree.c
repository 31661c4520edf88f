/* Operations on a worktree as a whole. */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/teardown.h"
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

static enum step
await_made(struct task *t)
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
		return await_made(t);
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
open_work_door(struct task *t)
{
	struct strv env = { 0 };
	enum step next;

	walls_env(t->worktree, &env);
	next = sandboxd_open(t, SANDBOX_WORK, DOOR_RUN, &env);
	strv_free(&env);
	return next;
}

static enum step
choose_sandbox(struct task *t)
{
	static step_fn *const work[] = { SURVEY_IF_ASLEEP, open_work_door,
		SYNC_IF_STALE, client_reply_door, NULL };
	static step_fn *const agent[] = { SURVEY, setup_give_way,
		agent_open_door, SYNC_IF_STALE, client_reply_door, NULL };

	if (!client_is_local(t))
		return task_fail(t, 400,
		    "exec is for the control socket; use toyonctl exec");
	return task_continue(t, api_flag(t, "asAgent") ? agent : work);
}

step_fn *const op_exec[] = { worktree_require_ready, choose_sandbox, NULL };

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

step_fn *const op_remove[] = { SURVEY, await_made, begin_removal,
	require_removable, teardown_run, remove_files, task_once_more,
	remove_record, NULL };
