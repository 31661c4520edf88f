/* Being told when names come and go in a folder. */

#ifndef SANDBOXD_NOTIFY_H
#define SANDBOXD_NOTIFY_H

#include <stdbool.h>

/*
 * created is set if the name is new, and clear if it was removed, moved away or
 * moved to.  A NULL name means that changes were missed, or on Linux that the
 * folder itself was moved.  It may call notify_add, but not notify_remove.
 */
typedef void notify_fn(void *arg, const char *name, bool created);

/* If not, a name that comes and soon goes, as a lock does, passes unseen. */
extern const bool notify_sees_all;

/* What the user can raise if there is no room for another folder. */
extern const char notify_limits[];

/* Adding the same again does nothing.  Returns 0, or -1 with errno set. */
int notify_add(const char *folder, notify_fn *, void *arg);

/* Removes all that were added with this argument. */
void notify_remove(const void *arg);

#endif
