/* Where a write to a path would go, as the sandbox's processes see things. */

#ifndef SANDBOXD_WORKER_RESOLVE_H
#define SANDBOXD_WORKER_RESOLVE_H

#include "toyon-sandboxd/worker/plan.h"

/*
 * Returns a clean path with no link in it, which the caller frees, and sets
 * what may be done there.  Parts that are absent count as folders yet to be
 * made.  A path that cannot be followed to its end is ACCESS_HIDDEN.
 */
char *resolve(const struct plan *, const char *path, enum access *);

#endif
