/*
 * The very bytes of files that git converts.  A snapshot holds what a commit
 * would, and a checkout of that may have other line ends than the file had.
 */

#ifndef SANDBOXD_GIT_VERBATIM_H
#define SANDBOXD_GIT_VERBATIM_H

#include "toyon-sandboxd/git/worktree.h"

/* Saves those that differ from the base, for the snapshot just taken. */
void verbatim_keep(const struct worktree *, const char *snapshot);

/* Writes those that were saved, among paths in git's order that end in NULs. */
void verbatim_put_back(const struct worktree *, const char *snapshot,
    const struct buf *paths);

/* Whether a checkout puts a carriage return before a text file's newlines. */
bool verbatim_gains_returns(const struct worktree *);

#endif
