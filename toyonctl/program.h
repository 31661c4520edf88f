/* Running one of the user's programs, or the daemon, and waiting for it. */

#ifndef TOYONCTL_PROGRAM_H
#define TOYONCTL_PROGRAM_H

#include "lib/buf.h"

/* It gets those three streams (-1 for none) and no more.  Returns its code. */
int program_run(const char *const *argv, const int streams[3]);

/* The same with no input.  Its output is added; its errors are shown. */
int program_read(const char *const *argv, struct buf *);

/* NULL if it succeeds, or else its errors, which the caller frees. */
char *program_try(const char *const *argv);

#endif
