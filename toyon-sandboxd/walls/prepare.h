/* Putting on the disk what a sandbox's mounts stand on. */

#ifndef SANDBOXD_WALLS_PREPARE_H
#define SANDBOXD_WALLS_PREPARE_H

#include "lib/terms/spec.h"

/* Makes the folders and placeholders, and mends .git.  Failure is fatal. */
void prepare(const struct spec *, enum sandbox_kind);

/* Removes the locks of a git that was killed.  No sandbox may be running. */
void prepare_unlock(const struct spec *);

#endif
