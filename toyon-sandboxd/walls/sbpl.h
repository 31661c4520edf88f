/* A sandbox's profile, in Seatbelt's language. */

#ifndef SANDBOXD_WALLS_SBPL_H
#define SANDBOXD_WALLS_SBPL_H

#include "lib/system/profile.h"
#include "toyon-sandboxd/walls/table.h"

/*
 * Takes a table from bypath_table, and TOYON_HOME and TOYON_PORT.  mark is the
 * name of a Mach service that does not exist: being allowed it is how the
 * sandbox's processes are known.  It asks nothing of the system.  The caller
 * frees.
 */
struct profile sbpl_profile(const struct boundary *, const char *toyon_home,
    int toyon_port, const char *mark);

#endif
