/* Asking before something is done that cannot be undone. */

#ifndef TOYONCTL_CONFIRM_H
#define TOYONCTL_CONFIRM_H

#include "toyonctl/args.h"

/* Asks on standard error, and returns whether the answer was yes. */
bool confirm_ask(const char *question);

/* Returns only after a yes at the terminal, or if --yes was given. */
void confirm(const struct args *, const char *question);

#endif
