/* Signals as bytes in a pipe, for a loop that waits on descriptors. */

#ifndef TOYONCTL_CAUGHT_H
#define TOYONCTL_CAUGHT_H

/* Makes the pipe, and returns the end to wait on.  Failure is fatal. */
int caught_open(void);

/* From now on this signal goes into the pipe. */
void caught_watch(int number);

/* The next signal, or 0 if none could be read. */
int caught_next(void);

#endif
