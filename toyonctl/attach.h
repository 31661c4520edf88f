/* The files that --attach names. */

#ifndef TOYONCTL_ATTACH_H
#define TOYONCTL_ATTACH_H

#include "toyonctl/api.h"

/* Uploads each, and adds them to a request that has a message. */
void attach_files(const struct args *, struct request *);

#endif
