/* What archiving, restoring and releasing a worktree share. */

#ifndef ENGINE_ARCHIVE_H
#define ENGINE_ARCHIVE_H

#include "toyond/engine/task.h"

/* Ends the turn and those queued, if the argument "cancel" says to. */
step_fn archive_cancel_turns;

/*
 * Each waits to have the worktree to itself; other requests then wait for
 * archive_unclaim.  The first is for an open one, and ends what runs in it.
 */
step_fn archive_claim, archive_claim_archived;
void archive_unclaim(struct worktree *);

/* Unclaims the worktree and fails the task. */
enum step archive_give_up(struct task *, const char *why);

/* Jobs.  A failure is left for the next step, which has to unclaim. */
step_fn archive_pack, archive_shelve, archive_unpack;

/* Comes before anything is deleted, so that restore can mend a crash. */
step_fn archive_mark;

#endif
