/*
 * Opening a link that holds a secret.  Any user can read a process's arguments,
 * so the browser is given a port of toyonctl's instead, where the link is told
 * once, and only to a process of this user's.
 */

#ifndef TOYONCTL_BROWSER_H
#define TOYONCTL_BROWSER_H

#include <stdbool.h>

/* Returns whether a browser came for the link. */
bool browser_open(const char *link);

/*
 * The system's program for links, or NULL if there is no desktop to show one.
 */
const char *browser_opener(void);

/* Whether this user owns the open connection between these loopback ports. */
bool browser_is_users(unsigned from, unsigned to);

#endif
