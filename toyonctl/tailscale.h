/* Tailscale as the reverse proxy, by the user's own tailscale program. */

#ifndef TOYONCTL_TAILSCALE_H
#define TOYONCTL_TAILSCALE_H

#include <stdbool.h>

/*
 * This machine's name in its tailnet, which the caller frees.  Fatal if it has
 * none, or if one of Toyon's ports serves anything but these targets.  former
 * may be NULL.
 */
char *tailscale_prepare(const char *target, const char *former);

/* These say what went wrong, and return false. */
bool tailscale_serve(const char *target);

/* Ends what serves the target, on Toyon's ports, and nothing else. */
bool tailscale_unserve(const char *target);

#endif
