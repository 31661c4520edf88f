/* Building a sandbox. */

#ifndef SANDBOXD_WALLS_LAUNCH_H
#define SANDBOXD_WALLS_LAUNCH_H

#include "lib/spec.h"

/* Besides PROTO_FD, which becomes the worker's channel. */
#define LAUNCH_USER_FD 4
#define LAUNCH_NET_FD 5

#define LAUNCH_NO_BWRAP "bubblewrap (bwrap) is not on Toyon's PATH"

/*
 * For a child of the dispatcher that holds those descriptors: enters the
 * worktree's namespaces and becomes a sandbox with toyon-worker as process 1.
 * Whatever goes wrong is said on standard error.  alone means that nothing
 * else runs in the worktree until the worker is ready.
 */
_Noreturn void launch(const struct spec *, enum sandbox_kind, bool alone);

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

#endif
