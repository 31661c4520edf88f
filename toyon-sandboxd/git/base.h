/* Moving the user's own branch, wherever it is checked out. */

#ifndef SANDBOXD_GIT_BASE_H
#define SANDBOXD_GIT_BASE_H

#include "toyon-sandboxd/git/worktree.h"

/* The folder in which a branch is checked out, or NULL. */
const char *base_find_checkout(const struct worktree *, const char *ref);

/*
 * Moves the base forwards, and the files of its checkout with it.  Uncommitted
 * and ignored files are never overwritten.  Returns NULL, or why nothing moved.
 */
const char *base_advance(const struct worktree *, const char *from,
    const char *to);

/* What base_advance would return, with nothing moved. */
const char *base_obstacle(const struct worktree *, const char *from,
    const char *to);

/* After a move that was cut short, tells git which files it had written. */
void base_take_stock(const struct worktree *, const char *from, const char *to);

/* Fails the job if git would bring back a file that the user has deleted. */
void base_spare_deletions(const struct worktree *, const char *from,
    const char *to);

#endif
