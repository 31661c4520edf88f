/* The steps that archiving, restoring and releasing share. */

#include "toyond/engine/worktree/archive.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/worktree.h"

void
archive_unclaim(struct worktree *w)
{
	w->removing = false;
	task_wake(w);
}

enum step
archive_give_up(struct task *t, const char *why)
{
	archive_unclaim(t->worktree);
	return task_fail(t, 409, "%s", why);
}

/* Runs again for each message that waits. */
enum step
archive_cancel_turns(struct task *t)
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
enum step
archive_claim(struct task *t)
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

enum step
archive_claim_archived(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w->removing)
		return task_wait(t, w);
	if (w->phase != PHASE_ARCHIVED)
		return task_fail(t, 409, "%s is not archived", w->id);
	w->removing = true;
	return STEP_NEXT;
}

enum step
archive_pack(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "pack", NULL);
}

enum step
archive_shelve(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "shelve", NULL);
}

enum step
archive_unpack(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "restore", NULL);
}

enum step
archive_mark(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why;

	w->phase = PHASE_ARCHIVED;
	w->setup.due = false;
	if ((why = worktree_save(w)) != NULL) {
		w->phase = PHASE_READY;
		return archive_give_up(t, why);
	}

	card_withdraw_all(w->project, w, "the worktree was archived");
	return STEP_NEXT;
}
