/* Putting an agent's fittings, as lib/terms/fitting.h has them, into its
 * sandbox. */

#ifndef SANDBOXD_WALLS_FITTINGS_H
#define SANDBOXD_WALLS_FITTINGS_H

#include "toyon-sandboxd/walls/boundary.h"

/*
 * Makes the login folder, and writes the state folder's fittings afresh.  No
 * sandbox that can write that folder may be running.  Failure is fatal.
 */
void fittings_prepare(const struct spec *);

/* Adds their rows.  The home and the worktree's guard must be there. */
void fittings_add(struct boundary *);

#endif
