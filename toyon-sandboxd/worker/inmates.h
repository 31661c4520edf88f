/* The sandbox's processes, other than the worker. */

#ifndef SANDBOXD_WORKER_INMATES_H
#define SANDBOXD_WORKER_INMATES_H

#include <stdbool.h>

/*
 * Sees to it that they end when the worker exits.  Fatal outside a sandbox,
 * where they would be all that the user runs.
 */
void inmates_init(void);

void inmates_signal(int signal);

bool inmates_any(void);

#endif
