/* Sending what package managers download and install to the project's cache. */

#ifndef SANDBOXD_TOOLS_CACHES_H
#define SANDBOXD_TOOLS_CACHES_H

#include "toyon-sandboxd/walls/boundary.h"

/* Under the cache: where "global" installs go, and their programs. */
#define CACHES_PREFIX "prefix"
#define CACHES_BIN CACHES_PREFIX "/bin"

void caches_furnish(struct boundary *, const char *cache);

#endif
