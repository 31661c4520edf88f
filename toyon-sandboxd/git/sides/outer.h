/* The linked worktree, which is what the user's own git sees. */

#ifndef SANDBOXD_GIT_OUTER_H
#define SANDBOXD_GIT_OUTER_H

#include "toyon-sandboxd/git/worktree.h"

/* Makes it, with no index, on its branch, for the folder of the files. */
void outer_create(const struct worktree *);

/* The same over what is left of one, unless another checkout has the branch. */
void outer_recreate(const struct worktree *);

/*
 * Moves the branch, the ref "last" and the index together.  Returns false, with
 * nothing changed, if the branch is no longer at from.  Even if from is to,
 * git status is kept out of any gitlink that the user has added.
 */
bool outer_move(const struct worktree *, const char *from, const char *to);

/*
 * Brings the index along, if a job was killed when only the branch had moved.
 */
void outer_finish_move(const struct worktree *);

/*
 * The folder of the only hook that the user's git runs there.  It does the same
 * for a gitlink as soon as it is staged, whether or not Toyon is running.
 */
const char *outer_hooks(const struct worktree *);

/* Keeps git status out of each gitlink in this git's index. */
void outer_flag_gitlinks(const struct git *);

#endif
