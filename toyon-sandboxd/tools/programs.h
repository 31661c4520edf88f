/* The programs that a command inside finds by name. */

#ifndef SANDBOXD_TOOLS_PROGRAMS_H
#define SANDBOXD_TOOLS_PROGRAMS_H

#include "toyon-sandboxd/walls/boundary.h"

/* Shows the user's programs, and sets PATH to their folders and then last. */
void programs_furnish(struct boundary *, const char *last);

#endif
