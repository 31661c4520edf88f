/* On Linux: how many processes a sandbox may have, and how much memory. */

#ifndef SANDBOXD_WALLS_BOUNDS_H
#define SANDBOXD_WALLS_BOUNDS_H

#include <stdbool.h>

struct bounds {
	long long tasks;     /* processes and threads */
	long long megabytes; /* held only by a cgroup */
};

/* From the machine's size and the environment.  A bad variable is fatal. */
struct bounds bounds_choose(void);

/*
 * Whether RLIMIT_NPROC counts a sandbox's tasks apart from the user's others.
 */
bool bounds_counted_apart(void);

/* Whether each sandbox gets a cgroup with that controller, once one has run. */
bool bounds_has_controller(const char *name);

/*
 * For a launcher: has the kernel end this process and its descendants before
 * any other when memory runs out, and gives them a cgroup if it can.
 */
void bounds_enter(const struct bounds *);

#endif
