/*
 * Builds a sandbox's root, for bubblewrap to take whole.  Its own mounts go by
 * name and follow links, so a running sandbox could race them; these cannot.
 */

#ifndef SANDBOXD_WALLS_STAGE_H
#define SANDBOXD_WALLS_STAGE_H

#include "toyon-sandboxd/walls/boundary.h"

/* Every Linux has this folder, and no sandbox is shown anything from it. */
#define STAGE "/dev/pts"
#define STAGE_ROOT STAGE "/root"

/* For a process with a mount namespace of its own.  Failure is fatal. */
void stage_build(const struct boundary *);

#endif
