/*
 * What the launcher tells the worker.  The worker finds its channel on PROTO_FD
 * and the plan on PLAN_FD: a file or a pipe that holds, up to its end and
 * encoded as the body of a message,
 *
 *	str	the folder where commands start
 *	strv	the environment that they start from
 *	u32	a count, then that many rows: str clean path, u32 access
 *	u32	a count, then that many seeds: str path, str target
 *
 * For any path the longest row that holds it decides, the later one on a tie;
 * under no row it is hidden.  A seed is a link to make, or a folder if the
 * target is "", along with the folders above it, unless something is there.
 */

#ifndef SANDBOXD_WORKER_PLAN_H
#define SANDBOXD_WORKER_PLAN_H

#include "lib/ipc/msg.h"

#define PLAN_FD 4

/*
 * Landlock rules for the whole sandbox, if this descriptor is open.  They
 * forbid mounting, so the launcher cannot apply them itself.
 */
#define PLAN_RULES_FD 5

/*
 * If this variable is set, the most processes and threads.  Set any sooner, the
 * limit would count those of the worktree's other sandboxes too.
 */
#define PLAN_TASKS "TASKS"

struct plan_row {
	const char *path;
	enum access access;
};

struct plan {
	const char *folder;
	struct strv env;
	struct plan_row *rows;
	size_t row_count;
	struct strv seeds; /* path, target, path, target... */
};

/* The strings stay in the message.  False if it does not hold a plan. */
bool plan_get(struct msg *, struct plan *) MUST_CHECK;

/* Applies those rules, and that limit.  Failure is fatal. */
void plan_restrict(void);

/*
 * Ends the sandbox if it loses a mount, as it does when something outside
 * replaces or removes what the mount stood on.  The next one is whole again.
 */
void plan_watch(void);

/* Makes the seeds, as far as the sandbox allows. */
void plan_sow(const struct plan *);

/* Whether the walls refuse a write to the nearest thing that exists. */
bool plan_kernel_refuses(const char *path);

/* What the rows say of a clean path. */
enum access plan_access(const struct plan *, const char *path);

#endif
