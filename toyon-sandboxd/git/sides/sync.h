/* Keeping the two sides of a worktree in step. */

#ifndef SANDBOXD_GIT_SYNC_H
#define SANDBOXD_GIT_SYNC_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Exchanges settings, refs and commits.  With nothing to exchange it writes in
 * neither git directory.  The caller holds the worktree's lock.
 */
void sync_worktree(struct worktree *);

/* Touches worktrees/ID/synced: what moves from now on needs another sync. */
void sync_mark_start(const struct worktree *);

/* Notes that both sides agree on the branch and HEAD, though written since. */
void sync_mark_branch(const struct worktree *);

#endif
