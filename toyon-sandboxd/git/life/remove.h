/* What stands in the way of removing a worktree. */

#ifndef SANDBOXD_GIT_REMOVE_H
#define SANDBOXD_GIT_REMOVE_H

#include "toyon-sandboxd/git/worktree.h"

/* Names work that is neither on its branch nor landed, or returns NULL. */
const char *remove_find_unlanded(const struct worktree *);

/* Deletes all under refs/toyon/ID/, in submodules too, but not the branch. */
void remove_own_refs(const struct worktree *);

#endif
