/* Hearing from Linux's inotify in the loop. */

#ifndef LIB_CHANGED_H
#define LIB_CHANGED_H

#include <sys/inotify.h>

typedef void changed_fn(const struct inotify_event *);

/* A new inotify for the life of the process, or -1 with errno set. */
int changed_open(changed_fn *);

#endif
