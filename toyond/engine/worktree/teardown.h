/* Running a worktree's teardown commands. */

#ifndef ENGINE_TEARDOWN_H
#define ENGINE_TEARDOWN_H

#include "toyond/engine/task.h"

/*
 * A step, for a worktree that is going for certain: runs the teardown.  What
 * fails is told, and stops nothing.
 */
step_fn teardown_run;

/* Whether that step has anything to run. */
bool teardown_needed(const struct worktree *);

#endif
