/*
 * Copying between the user's standard streams and a command's.  The user's own
 * descriptors never go into a sandbox: through one, a process could go on
 * reading the terminal, or reopen a file with more rights than it was given.
 */

#ifndef TOYONCTL_RELAY_H
#define TOYONCTL_RELAY_H

#include <stdbool.h>

/* Begins to copy, with streams as door_start fills them.  Call it once. */
void relay_start(const int streams[3]);

/*
 * For when the command has exited: returns once all that it wrote has been
 * passed on.  False if some was lost other than to a reader that left.
 */
bool relay_finish(void);

#endif
