/* The commands whose trouble can be handed to the agent, by --fix. */

#ifndef TOYONCTL_FIXABLE_H
#define TOYONCTL_FIXABLE_H

#include "toyonctl/api.h"

/*
 * Runs the operation that has the command's name, and returns the exit code.
 * trouble is the reply's state if something needs mending, and complaint what
 * the user is then told.
 */
int fixable_run(const struct args *, const char *trouble, const char *complaint,
    void (*show)(const json_t *));

#endif
