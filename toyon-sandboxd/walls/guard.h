/* The rows that keep a worktree's protected paths as they are. */

#ifndef SANDBOXD_WALLS_GUARD_H
#define SANDBOXD_WALLS_GUARD_H

#include "toyon-sandboxd/walls/boundary.h"

/* Adds them, last of all: they depend on where else a link may lead. */
void guard_add(struct boundary *);

/*
 * Records the links that were found to lead nowhere.  They stay covered for
 * good, or an agent could supply the missing file and wait for a restart.
 */
void guard_remember(const struct boundary *);

#endif
