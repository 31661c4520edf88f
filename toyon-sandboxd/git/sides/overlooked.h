/*
 * Files that an index tells git to overlook, by the flag skip-worktree, which a
 * sparse checkout sets, or assume-unchanged.  Whatever the flag says, one that
 * is there is work, and one that is absent has not been deleted.
 */

#ifndef SANDBOXD_GIT_OVERLOOKED_H
#define SANDBOXD_GIT_OVERLOOKED_H

#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/worktree.h"

/* Before a command, these keep the agent's sparse patterns out of it. */
#define WHOLE "-c", "core.sparseCheckout=false"

/* Leaves flags on the absent files and the protected ones, and on no others. */
void overlooked_heed(const struct worktree *, const struct git *);

/* Flags in this index the absent files that the private one overlooks. */
void overlooked_copy(const struct worktree *, const struct git *);

/* Has the absent files that these changes remove count as deleted. */
void overlooked_delete(const struct worktree *, const struct change *);

/* Makes the changes in the private index, and keeps the flags that matter. */
void overlooked_stage(const struct worktree *, const struct change *);

#endif
