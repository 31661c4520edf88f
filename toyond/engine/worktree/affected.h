/* The worktrees that a change has yet to reach, for a step to take in turn. */

#ifndef ENGINE_AFFECTED_H
#define ENGINE_AFFECTED_H

#include "toyond/engine/task.h"

void affected_add(struct task *, const struct worktree *);

/* The first that still exists, or NULL when all have been reached. */
struct worktree *affected_next(struct task *);

/*
 * Puts its present walls in force, or with stop ends its sandboxes.  The step
 * returns this, and runs again for the next.
 */
enum step affected_enforce(struct task *, struct worktree *, bool stop);

#endif
