/*
 * The supervisor keeps a worktree's servers running while someone looks at it.
 * Each run of one is a job, which keeps its log.  A server that has no sandbox
 * runs once for its project, while any of the worktrees is looked at.
 */

#ifndef ENGINE_SUPERVISOR_H
#define ENGINE_SUPERVISOR_H

#include "toyond/engine/project/settings.h"
#include "toyond/engine/task.h"

enum server_state {
	SERVER_STARTING, /* it waits for setup, or for its last run to end */
	SERVER_RUNNING,
	SERVER_FAILED, /* and may or may not be due for another try */
	SERVER_STOPPING,
	SERVER_STATES
};

/* task_wake is given a server's project when its state changes, or it goes. */
struct server {
	LIST_ENTRY(server) entry;
	struct project *project;
	struct worktree *worktree; /* NULL if it has no sandbox */
	char *name;

	enum server_state state;
	char *recipe;  /* the command and environment that it last ran with */
	char *failure; /* of its last run, for the user, or NULL */
	unsigned failures; /* in a row */
	bool interrupted;  /* once already, since it was last renewed */
	int64_t started;
	uint32_t task; /* of its run, or 0 */
	bool launched; /* that task has called the job */
	struct event *retry;
};

/*
 * Someone looks at the worktree: starts its servers, and puts off their sleep.
 */
void supervisor_look(struct worktree *);

/* Stops them until the next look. */
void supervisor_rest(struct worktree *);

/* Tries those that failed again, and applies any change of the settings. */
void supervisor_renew(struct worktree *);

/* NULL if it is not supervised, and so does not run. */
struct server *supervisor_find(const struct worktree *,
    const struct setting_command *);

void supervisor_restart(struct server *);

/* Restarts those that the settings say cannot follow a change by themselves. */
void supervisor_files_changed(struct worktree *);

/* For a worktree that is about to be freed. */
void supervisor_forget(struct worktree *);

/* task_call, for a job about an entry, whose first arguments say which. */
enum step supervisor_job(struct task *, const struct setting_command *,
    const char *job, const char *const *more_args);

#endif
