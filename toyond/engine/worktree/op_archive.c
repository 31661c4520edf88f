/* Archiving a worktree: its disk is freed, and its work and its chat kept. */

#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/archive.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/teardown.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
begin_archive(struct task *t)
{
	unfinished_begin(t, DOING_ARCHIVE);
	return STEP_NEXT;
}

static enum step
require_packed(struct task *t)
{
	if (t->error != NULL)
		return archive_give_up(t, t->error);
	review_record(t);
	review_tell(t, REVIEW_MEASURES);
	return STEP_NEXT;
}

static enum step
finish_archive(struct task *t)
{
	sweep_soon();
	archive_unclaim(t->worktree);
	if (t->error != NULL)
		return task_fail(t, 500,
		    "%s is archived, but its disk is not all freed: %s",
		    t->worktree->id, t->error);
	return STEP_NEXT;
}

step_fn *const op_archive[] = {
	SURVEY,
	archive_cancel_turns,
	archive_claim,
	begin_archive,
	archive_pack,
	require_packed,
	teardown_run,
	archive_mark,
	archive_shelve,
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
step_fn *const op_archive_in_place[] = { archive_cancel_turns, archive_claim,
	stop_sandboxes, archive_mark, finish_archive, worktree_reply, NULL };

step_fn *const op_archive_rest[] = { SURVEY, archive_claim_archived,
	archive_shelve, task_once_more, finish_archive, NULL };
