/* Moving the user's own branch, wherever it is checked out. */

#ifndef SANDBOXD_GIT_BASE_H
#define SANDBOXD_GIT_BASE_H

#include "toyon-sandboxd/git/worktree.h"

/* The folder in which a branch is checked out, or NULL. */
const char *base_find_checkout(const struct worktree *, const char *ref);

/*
 * Moves the base forwards, and the files of its checkout with it, or fails with
 * nothing changed.  Uncommitted and ignored files are never overwritten.
 * Returns false if the base is no longer at from.
 */
bool base_advance(const struct worktree *, const char *from, const char *to);

#endif
