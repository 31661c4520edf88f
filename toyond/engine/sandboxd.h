/* Asking toyon-sandboxd.  Each of these is a step's task_call. */

#ifndef ENGINE_SANDBOXD_H
#define ENGINE_SANDBOXD_H

#include "lib/terms/spec.h"
#include "toyond/engine/task.h"

/* Why a call fails that it never answered. */
#define SANDBOXD_LOST "toyon-sandboxd stopped; try again"

/* Whether a call's error says that its job died, perhaps half way. */
bool sandboxd_job_died(const char *error);

/* Takes the socket. */
void sandboxd_meet(int sock);

/*
 * A job for the task's worktree, for none, or for a spec of the caller's own.
 * args ends in NULL, or is NULL.
 */
enum step sandboxd_job(struct task *, const char *job, const char *const *args);
enum step sandboxd_errand(struct task *, const char *job,
    const char *const *args);
enum step sandboxd_job_for(struct task *, const struct spec *, const char *job,
    const char *const *args);

/* Asks the lasting job that a task has called to end, and so to answer. */
void sandboxd_end_job(uint32_t task);

/*
 * Makes the task's door lead into one of its worktree's sandboxes.  Before a
 * command that may use git, SYNC_IF_STALE must come next: it reads the result.
 */
enum step sandboxd_open(struct task *, enum sandbox_kind, enum door_kind,
    const struct strv *env);

/* The same for a spec of the caller's own. */
enum step sandboxd_open_for(struct task *, const struct spec *,
    enum sandbox_kind, enum door_kind, const struct strv *env);

/* Puts a worktree's present rules in force; ends its sandboxes. */
enum step sandboxd_update(struct task *, const struct worktree *);
enum step sandboxd_stop(struct task *, const struct worktree *);

/* Ends the agent's sandbox alone, of the task's worktree. */
step_fn sandboxd_sweep;

#endif
