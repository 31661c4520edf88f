/* Where the user's tools keep things.  The caller frees each result. */

#ifndef SANDBOXD_TOOLS_HABITAT_H
#define SANDBOXD_TOOLS_HABITAT_H

#include <stdbool.h>

/* The path in the home directory, which is the same inside and outside. */
char *habitat_in_home(const char *name);

/*
 * On the machine: what the variable, which may be NULL, names here or in a
 * shell's startup file.  Otherwise the usual place, which if relative is in the
 * home or where XDG has moved it.
 */
char *habitat_find(const char *variable, const char *usual);

/* Whether folder/name exists. */
bool habitat_has(const char *folder, const char *name);

#endif
