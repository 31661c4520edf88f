/* Saying that there is a newer version. */

#ifndef TOYONCTL_UPDATE_H
#define TOYONCTL_UPDATE_H

#include "toyonctl/args.h"

/* After a command that a person ran to look around: tells standard error. */
void update_notice(const struct args *);

#endif
