/*
 * A Unix socket can be connected to through a read-only mount, so showing a
 * folder would open the services in it.  These close them again.
 */

#ifndef SANDBOXD_WALLS_SOCKETS_H
#define SANDBOXD_WALLS_SOCKETS_H

#include "toyon-sandboxd/walls/boundary.h"

/*
 * Landlock rules under which a sandbox reaches only its own sockets and those
 * of a ROW_SOCKETS, or -1 if the kernel is too old to have such rules.
 */
int sockets_ruleset(const struct boundary *);

/*
 * Any such rules forbid renames between folders, unless the root allows them.
 */
void sockets_keep_renames(int rules, const char *root);

/* For those kernels: adds a cover for each other socket that is there now. */
void sockets_cover(struct boundary *);

#endif
