/* Finding, starting and stopping the daemon. */

#ifndef TOYONCTL_DAEMON_H
#define TOYONCTL_DAEMON_H

#include <stdbool.h>

/*
 * A connection to the daemon, which is started if need be.  On failure returns
 * -1 and sets *why, which the caller frees.
 */
int daemon_connect(char **why);

/* Returns when all its processes have gone; false if it was not running. */
bool daemon_stop(void);

/* The same ahead of a start, which under a system service needs no root. */
void daemon_stop_briefly(void);

#endif
