/* What a sandbox sees of the shared .git: objects, and nothing else. */

#ifndef SANDBOXD_WALLS_OBJECTS_H
#define SANDBOXD_WALLS_OBJECTS_H

#include "toyon-sandboxd/walls/boundary.h"

/* Adds the repository's, its submodules', their alternates' and LFS's. */
void objects_add(struct boundary *);

#endif
