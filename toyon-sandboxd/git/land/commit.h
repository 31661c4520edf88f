/* Committing a worktree's files for the user, in its sandbox. */

#ifndef SANDBOXD_GIT_COMMIT_H
#define SANDBOXD_GIT_COMMIT_H

#include "toyon-sandboxd/git/worktree.h"

/* Fails unless both sides are on the branch, with nothing half done. */
void commit_require_rest(const struct worktree *);

/* Adds the paths whose conflicts are unresolved. */
void commit_conflicts(const struct worktree *, struct strv *paths);

/*
 * Commits all that is uncommitted, with the repository's hooks or with none.
 * Returns whether there was anything.
 */
bool commit_all(const struct worktree *, const char *message, bool hooks);

/* The branch outside, once it has all that the sandbox committed. */
const char *commit_bring_out(struct worktree *);

#endif
