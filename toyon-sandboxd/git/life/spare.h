/*
 * A spare is a worktree's folder, checked out ahead of need.  The user's
 * repository has no trace of it, and nothing but git has run in it.  Its file
 * "spare" is written last, and names the branch that it has inside; "index"
 * will be that of the linked worktree.
 */

#ifndef SANDBOXD_GIT_SPARE_H
#define SANDBOXD_GIT_SPARE_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Brings it up to date and returns its commit, or NULL if it must be remade.
 * The refs are handin_begin_listing's.
 */
const char *spare_update(const struct worktree *, const char *refs);

/* Once it is checked out at that commit. */
void spare_finish(const struct worktree *, const char *start);

/* Makes a worktree of it, or returns false if it must be remade. */
bool spare_claim(const struct worktree *, const char *refs);

/* Discards whatever of a checkout the folder has.  Dependencies stay staged. */
void spare_discard(struct worktree *);

#endif
