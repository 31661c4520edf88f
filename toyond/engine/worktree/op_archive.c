/* Archiving a worktree, restoring it, and releasing it with its work kept. */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/worktree.h"

/* Lets in the requests that have waited. */
static void
release(struct worktree *w)
{
	w->removing = false;
	task_wake(w);
}

static enum step
give_up(struct task *t, const char *why)
{
	release(t->worktree);
	return task_fail(t, 409, "%s", why);
}

/* Runs again for each message that waits. */
static enum step
cancel_turns(struct task *t)
{
	struct msg m = msg_new(MSG_CHAT_CANCEL, 0);
	enum step next;

	if (!t->worktree->busy || !api_flag(t, "cancel"))
		return STEP_NEXT;
	if ((next = chat_call(t, &m)) == STEP_WAIT && t->calling)
		task_repeat(t);
	return next;
}

/* A message on its way would start an agent among files that are leaving. */
static enum step
claim(struct task *t)
{
	struct worktree *w = t->worktree;
	enum step next = worktree_require_ready(t);

	if (next != STEP_NEXT)
		return next;
	if (task_calls(&w->chat.chan) || w->sync.running ||
	    w->review.measuring > 0)
		return task_wait(t, w);
	if (w->landing.order.n > 0 || task_exists(w->landing.task))
		return task_fail(t, 409,
		    "%s is being landed; toyonctl land %s finishes that", w->id,
		    w->id);
	if (branch_require_rest(t) != STEP_NEXT)
		return STEP_END;

	w->removing = true;
	supervisor_rest(w);
	agent_end(w, "the worktree is being archived");
	return STEP_NEXT;
}

static enum step
begin_archive(struct task *t)
{
	unfinished_begin(t, DOING_ARCHIVE);
	return STEP_NEXT;
}

static enum step
pack(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "pack", NULL);
}

static enum step
require_packed(struct task *t)
{
	if (t->error != NULL)
		return give_up(t, t->error);
	review_record(t);
	review_tell(t, REVIEW_MEASURES);
	return STEP_NEXT;
}

/* Before anything is deleted, so that after a crash restore will mend it. */
static enum step
mark_archived(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why;

	w->phase = PHASE_ARCHIVED;
	w->setup.due = false;
	if ((why = worktree_save(w)) != NULL) {
		w->phase = PHASE_READY;
		return give_up(t, why);
	}

	card_withdraw_all(w->project, w, "the worktree was archived");
	return STEP_NEXT;
}

static enum step
shelve(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "shelve", NULL);
}

static enum step
finish_archive(struct task *t)
{
	spare_sweep();
	release(t->worktree);
	if (t->error != NULL)
		return task_fail(t, 500,
		    "%s is archived, but its disk is not all freed: %s",
		    t->worktree->id, t->error);
	return STEP_NEXT;
}

step_fn *const op_archive[] = {
	SURVEY,
	cancel_turns,
	claim,
	begin_archive,
	pack,
	require_packed,
	teardown_run,
	mark_archived,
	shelve,
	task_once_more,
	finish_archive,
	worktree_reply,
	NULL,
};

static enum step
stop_sandboxes(struct task *t)
{
	task_tolerate(t);
	return sandboxd_stop(t, t->worktree);
}

/* With no repository to hold a commit, every file stays where it is. */
step_fn *const op_archive_in_place[] = { cancel_turns, claim, stop_sandboxes,
	mark_archived, finish_archive, worktree_reply, NULL };

static enum step
claim_archived(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w->removing)
		return task_wait(t, w);
	if (w->phase != PHASE_ARCHIVED)
		return task_fail(t, 409, "%s is not archived", w->id);
	w->removing = true;
	return STEP_NEXT;
}

step_fn *const op_archive_rest[] = { SURVEY, claim_archived, shelve,
	task_once_more, finish_archive, NULL };

static enum step
begin_restore(struct task *t)
{
	unfinished_begin(t, DOING_RESTORE);
	return STEP_NEXT;
}

static enum step
unpack(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "restore", NULL);
}

static enum step
require_unpacked(struct task *t)
{
	struct project *p = t->worktree->project;

	if (t->error != NULL)
		return give_up(t, t->error);
	review_tell(t, 0);
	if (p->closed) {
		p->closed = false;
		p->unsaved = project_save(p) != NULL;
		events_stale("projects", NULL);
	}
	return STEP_NEXT;
}

static enum step
mark_restored(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why;

	if (t->error != NULL)
		chat_note(w, "Dependencies were not copied: %s", t->error);

	w->phase = PHASE_READY;
	setup_plan(w);
	if ((why = worktree_save(w)) != NULL) {
		w->phase = PHASE_ARCHIVED;
		w->setup.due = false;
		return give_up(t, why);
	}
	release(w);
	return STEP_NEXT;
}

static enum step
repair(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "repair", NULL);
}

/* Only a folder that was made again needs to be set up again. */
static enum step
require_repaired(struct task *t)
{
	static step_fn *const set_up[] = { setup_copy, setup_copied,
		mark_restored, setup_begin, worktree_reply, NULL };

	if (t->error != NULL)
		return give_up(t, t->error);
	review_tell(t, 1);
	if (*task_result(t, 0) != '\0')
		return task_continue(t, set_up);
	release(t->worktree);
	return STEP_NEXT;
}

/* Unlike claim, this leaves alone what runs: there may be nothing to mend. */
static enum step
repair_if_open(struct task *t)
{
	static step_fn *const steps[] = { repair, require_repaired,
		worktree_reply, NULL };
	struct worktree *w = t->worktree;

	if (w->removing)
		return task_wait(t, w);
	if (w->phase != PHASE_READY)
		return STEP_NEXT;
	w->removing = true;
	return task_continue(t, steps);
}

step_fn *const op_restore[] = {
	SURVEY,
	worktree_choose_project,
	SETTINGS_REVIEW,
	repair_if_open,
	claim_archived,
	begin_restore,
	unpack,
	task_once_more,
	require_unpacked,
	setup_copy,
	setup_copied,
	mark_restored,
	setup_begin,
	worktree_reply,
	NULL,
};

/*
 * Releasing.  Only a sandbox can read the private git directory, so an archive
 * is unpacked first, though not set up.
 */

static enum step
forget(struct task *t)
{
	json_t *reply = json_pack("{so so so}", "project",
	    json_text(t->worktree->project->root), "branches",
	    json_incref(json_object_get(t->args, "branches")), "folder",
	    json_text(*task_result(t, 0) != '\0' ? task_result(t, 0) : NULL));
	const char *why = worktree_destroy(t->worktree, t);

	if (why == NULL)
		return client_reply(t, reply);
	json_decref(reply);
	return give_up(t, why);
}

static enum step
require_done(struct task *t)
{
	if (t->error == NULL)
		return STEP_NEXT;
	release(t->worktree);
	return task_fail(t, 409, "cannot keep the work of %s: %s",
	    t->worktree->id, t->error);
}

static enum step
claim_any(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase == PHASE_BROKEN)
		return task_continue(t, op_remove);
	return w->phase == PHASE_ARCHIVED ? claim_archived(t) : claim(t);
}

static enum step
abandon(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "abandon", NULL);
}

static enum step
unpack_unless_abandoned(struct task *t)
{
	if (t->results.n > 0) {
		json_object_set_new(t->args, "branches", json_array());
		return forget(t);
	}
	return t->worktree->phase == PHASE_ARCHIVED ? unpack(t) : STEP_NEXT;
}

static enum step
rescue(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "rescue", NULL);
}

static enum step
note_branches(struct task *t)
{
	json_object_set_new(t->args, "branches", json_texts(&t->results));
	return STEP_NEXT;
}

static enum step
let_go(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "release", NULL);
}

/* clang-format off */
step_fn *const op_release[] = {
	SURVEY,
	cancel_turns,
	claim_any,
	abandon, require_done,
	unpack_unless_abandoned, require_done,
	pack, require_done,
	rescue, require_done,
	note_branches,
	teardown_run,
	mark_archived,
	shelve, require_done,
	let_go, require_done,
	forget,
	NULL,
};
/* clang-format on */
