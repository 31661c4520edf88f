/* The ignored files that a worktree's code needs, as against its litter. */

#ifndef SANDBOXD_GIT_PROVIDED_H
#define SANDBOXD_GIT_PROVIDED_H

#include "toyon-sandboxd/git/worktree.h"

/* Adds each ignored path but the protected ones.  A folder stands for all. */
void provided_ignored(const struct worktree *, struct strv *paths);

/* Notes that these were copied from the main checkout. */
void provided_add(const struct worktree *, const struct strv *paths);

/* Notes that setup, in that sandbox, has made whatever is ignored now. */
void provided_record(const struct spec *, enum sandbox_kind);

/*
 * Gives another checkout the worktree's installed packages, its env files,
 * and all that was noted, where it has nothing by that name.  Follows no link.
 */
void provided_lend(const struct worktree *, const char *checkout);

#endif
