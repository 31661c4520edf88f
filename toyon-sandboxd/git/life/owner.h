/*
 * Telling a copy of TOYON_HOME from one that was moved.  Both have the same
 * worktrees, but a repository has one branch and one set of refs for each.
 */

#ifndef SANDBOXD_GIT_OWNER_H
#define SANDBOXD_GIT_OWNER_H

#include "lib/terms/spec.h"

/* The other TOYON_HOME that owns the worktree, or NULL.  The caller frees. */
char *owner_other(const struct spec *);

#endif
