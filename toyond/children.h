/* The parent's children: started, introduced, restarted and stopped. */

#ifndef TOYOND_CHILDREN_H
#define TOYOND_CHILDREN_H

#include <stdbool.h>

#include "toyond/setup.h"

/*
 * Runs the daemon, and exits when it has been told to stop and has no
 * descendant left.  report is called once, when all children are ready or when
 * one has failed to start; in that case the daemon stops, and exits 1.
 */
_Noreturn void children_run(struct setup *, void (*report)(bool ok));

#endif
