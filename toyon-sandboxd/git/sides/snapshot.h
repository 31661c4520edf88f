/* All of a worktree's work, committed or not, as one commit outside. */

#ifndef SANDBOXD_GIT_SNAPSHOT_H
#define SANDBOXD_GIT_SNAPSHOT_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * HEAD if the files are as it has them, or else a commit on top of it.  The
 * same work gives the same id.  The agent's index and refs stay as they are.
 */
const char *snapshot_take(const struct worktree *);

/* The same, less what git cannot add, such as a repository with no commit. */
const char *snapshot_take_most(const struct worktree *);

/* Takes that and keeps it under the ref, and under "measured" as the newest. */
const char *snapshot_keep(const struct worktree *, const char *ref);

/* Stages every change in the private index, but those to protected paths. */
void snapshot_add_work(const struct worktree *);

/*
 * Stages those in the user's checkout, but for edits that the user has hidden.
 */
void snapshot_add_checkout(const struct git *);

/* Git inside, with a new index of its own that holds nothing. */
struct git snapshot_scratch_index(const struct worktree *);

#endif
