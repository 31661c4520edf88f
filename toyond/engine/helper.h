/*
 * A task that does a part of a request, which waits for it with task_wait.
 * That leaves the request the argument "failure", { status, why }, or else adds
 * its worktree's id to the list "done".
 */

#ifndef ENGINE_HELPER_H
#define ENGINE_HELPER_H

#include "toyond/engine/task.h"

struct task *helper_new(const struct task *request, step_fn *const *);

/* Its why, or NULL. */
const char *helper_failure(const struct task *request);

#endif
