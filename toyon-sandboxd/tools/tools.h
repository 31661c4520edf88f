/* What ordinary development needs inside the walls. */

#ifndef SANDBOXD_TOOLS_TOOLS_H
#define SANDBOXD_TOOLS_TOOLS_H

#include "toyon-sandboxd/walls/boundary.h"

/*
 * Adds the user's toolchains, PATH, the machine's registries and certificates
 * without their secrets, and the settings that send each package manager's
 * cache to the folder cache, which is writable.
 */
void tools_furnish(struct boundary *, const char *cache);

/* Adds the public registries that stand in the way of a private one. */
void tools_withheld(struct strv *withheld);

#endif
