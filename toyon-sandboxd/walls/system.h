/* What a sandbox sees of the operating system. */

#ifndef SANDBOXD_WALLS_SYSTEM_H
#define SANDBOXD_WALLS_SYSTEM_H

#include "lib/terms/home.h"
#include "toyon-sandboxd/walls/boundary.h"

/* Adds the system's folders, its devices, and the files that name hosts. */
void system_add(struct boundary *);

/* Whether each sandbox has a folder of its own at just this path. */
bool system_is_replaced(const char *path);

/* The boundary as this system can enforce it.  It is never freed. */
const struct boundary *system_enforced(const struct boundary *);

#endif
