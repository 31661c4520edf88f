/* Restoring an archived worktree, or what was deleted of an open one. */

#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/archive.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
begin_restore(struct task *t)
{
	unfinished_begin(t, DOING_RESTORE);
	return STEP_NEXT;
}

static enum step
require_unpacked(struct task *t)
{
	struct project *p = t->worktree->project;

	if (t->error != NULL)
		return archive_give_up(t, t->error);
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
		return archive_give_up(t, why);
	}
	archive_unclaim(w);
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
		return archive_give_up(t, t->error);
	review_tell(t, 1);
	if (*task_result(t, 0) != '\0')
		return task_continue(t, set_up);
	archive_unclaim(t->worktree);
	return STEP_NEXT;
}

/* It leaves alone what runs: there may be nothing to mend. */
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
	archive_claim_archived,
	begin_restore,
	archive_unpack,
	task_once_more,
	require_unpacked,
	setup_copy,
	setup_copied,
	mark_restored,
	setup_begin,
	worktree_reply,
	NULL,
};
