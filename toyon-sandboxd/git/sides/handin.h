/* Showing the sandbox the user's base, remote branches and tags. */

#ifndef SANDBOXD_GIT_HANDIN_H
#define SANDBOXD_GIT_HANDIN_H

#include "toyon-sandboxd/git/worktree.h"

/* Hands in what has moved since the last time.  Returns whether any had. */
bool handin_refs(struct worktree *);

/*
 * Keeps these commits and their history from git gc while the worktree lasts.
 */
void handin_keep(const struct worktree *, const char *const *commits);

/* Lists the refs that are to be handed in. */
struct query *handin_begin_listing(const struct worktree *);

/* Whether handin_refs would find nothing to do, given that listing. */
bool handin_is_current(const struct worktree *, const char *refs);

#endif
