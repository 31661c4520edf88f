/* Building a sandbox. */

#ifndef SANDBOXD_WALLS_LAUNCH_H
#define SANDBOXD_WALLS_LAUNCH_H

#include "toyon-sandboxd/walls/boundary.h"

/* Besides PROTO_FD, which becomes the worker's channel; on Linux. */
#define LAUNCH_USER_FD 4
#define LAUNCH_NET_FD 5

/* Where bubblewrap reads its arguments. */
#define LAUNCH_ARGS_FD "6"

#define LAUNCH_NO_BWRAP "bubblewrap (bwrap) is not on Toyon's PATH"

/*
 * For a child of the dispatcher that holds those descriptors: becomes a
 * sandbox, with toyon-worker as its first process.
 * Whatever goes wrong is said on standard error.  alone means that nothing
 * else runs in the worktree until the worker is ready.
 */
_Noreturn void launch(const struct spec *, enum sandbox_kind, bool alone);

/*
 * Ends any sandbox that was left half started when all of Toyon was killed at
 * once, the process that watches over a start included.
 */
void launch_end_strays(void);

/*
 * Turns what a launch or toyon-net said as it failed into a message that tells
 * the user how to mend the machine.  The caller frees.
 */
char *launch_explain(const char *said);

/*
 * Where a program is on PATH, passing over the folders that a sandbox can
 * write; or NULL.  The caller frees.
 */
char *launch_find(const struct spec *, const char *program);

/* What the worker is told, as worker/plan.h has it.  The caller frees. */
struct buf launch_plan(const struct boundary *);

/* A descriptor from which this can be read.  Failure is fatal. */
int launch_memory_file(const struct buf *);

#endif
