/* The user's terminal, while a command in a sandbox has the use of it. */

#ifndef TOYONCTL_TERMINAL_H
#define TOYONCTL_TERMINAL_H

#include <sys/ioctl.h>

#include <stdbool.h>

/* Whether both input and output are terminals, and we are no background job. */
bool terminal_is_ours(void);

/* All zero if it is not known. */
struct winsize terminal_size(void);

/* Lets each key through as it is, until terminal_restore or exit. */
void terminal_make_raw(void);

/* Does nothing if it is not raw.  Safe in a signal handler. */
void terminal_restore(void);

#endif
