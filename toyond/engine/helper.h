/*
 * A task that does a part of a request, which waits for it with task_wait.
 * That leaves the request the argument "failure", { status, why }, or else adds
 * its worktree's id to the list "done", if it has one.
 */

#ifndef ENGINE_HELPER_H
#define ENGINE_HELPER_H

#include "toyond/engine/task.h"

struct task *helper_new(const struct task *request, step_fn *const *);

/* How many of its helpers have not ended; and whether one has that worktree. */
size_t helper_count(const struct task *request);
bool helper_has(const struct task *request, const struct worktree *);

/* Its why, or NULL. */
const char *helper_failure(const struct task *request);

#endif
