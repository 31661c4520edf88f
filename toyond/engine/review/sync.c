/* When to exchange refs between a worktree and the user's repository. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/project/hooks.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

/* One git command moves several files, and a rebase moves them many times. */
#define GATHER_MS 30
#define REST_MS 200

/* A sandbox can give cause for them for as long as it runs. */
#define NOTES_MAX 200

enum step
sync_now(struct task *t)
{
	t->mark = true;
	task_tolerate(t);

	/* An agent kills a command that is slow, even if that is git. */
	return sandboxd_job(t, "sync",
	    t->worktree->sync.turn_unsynced ? ARGV("unlock") : NULL);
}

enum step
sync_if_stale(struct task *t)
{
	if (strcmp(task_result(t, 0), "stale") == 0)
		return sync_now(t);

	t->mark = false;
	return STEP_NEXT;
}

static bool
may_note(struct worktree *w)
{
	if (w->sync.notes > NOTES_MAX)
		return false;
	if (w->sync.notes++ < NOTES_MAX)
		return true;
	chat_note(w,
	    "Further notes about git are left out until your next "
	    "message.");
	return false;
}

enum step
sync_report(struct task *t)
{
	struct worktree *w = t->worktree;

	if (!t->mark || w->removing)
		return STEP_NEXT;

	events_stale("changes", w);
	if (w->review.conflict)
		review_measure(t);
	if (t->results.n > 0)
		hooks_check_again(w);
	STRV_FOREACH(note, &t->results)
		if (may_note(w))
			chat_note(w, "%s", note);

	/* The cause may have passed, as when new walls stopped the sandbox. */
	if (t->error != NULL && w->sync.said == NULL)
		sync_soon(w);
	if (t->error != NULL &&
	    (w->sync.said == NULL || strcmp(w->sync.said, t->error) != 0) &&
	    may_note(w))
		chat_note(w, "%s is not up to date in your repository: %s",
		    w->branch, t->error);
	xstrset(&w->sync.said, t->error);
	return STEP_NEXT;
}

static void
ended(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w == NULL)
		return;

	w->sync.running = false;
	if (w->sync.covers_turn && w->sync.turn_unsynced) {
		w->sync.turn_unsynced = false;
		worktree_save(w);
	}
	task_wake(w);
	if (w->sync.again)
		loop_after(w->sync.timer, REST_MS);
}

static void
due(int fd, short what, void *arg)
{
	static step_fn *const steps[] = { SURVEY_IF_ASLEEP, SYNC, NULL };
	static const struct listener listener = { .ended = ended };
	struct worktree *w = arg;

	w->sync.again = false;
	if (w->phase == PHASE_READY && !w->removing) {
		w->sync.running = w->sync.covers_turn = true;
		task_new(steps, &listener)->worktree = w;
	} else {
		w->sync.turn_unsynced = false;
		task_wake(w);
	}
}

void
sync_soon(struct worktree *w)
{
	if (w->sync.timer == NULL)
		w->sync.timer = loop_timer(due, w);

	if (!w->sync.again && !w->sync.running)
		loop_after(w->sync.timer, GATHER_MS);
	w->sync.again = true;
}

void
sync_after_turn(struct worktree *w)
{
	w->sync.turn_unsynced = true;
	w->sync.covers_turn = false;
	sync_soon(w);
}

void
sync_forget(struct worktree *w)
{
	loop_free(&w->sync.timer);
	free(w->sync.said);
}
