/* The user's registries, mirrors and certificates, without their secrets. */

#ifndef SANDBOXD_TOOLS_MIRRORS_H
#define SANDBOXD_TOOLS_MIRRORS_H

#include "toyon-sandboxd/walls/boundary.h"

/* Carries them in, and has npm install its global packages under prefix. */
void mirrors_furnish(struct boundary *, const char *prefix);

/* Adds a clean host rule for each registry that they name. */
void mirrors_hosts(struct strv *hosts);

#endif
