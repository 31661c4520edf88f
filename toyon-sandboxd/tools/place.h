/* Where the user's tools keep things.  The caller frees each result. */

#ifndef SANDBOXD_TOOLS_PLACE_H
#define SANDBOXD_TOOLS_PLACE_H

#include <stdbool.h>

#include "lib/strv.h"

/* The path in the home directory, which is the same inside and outside. */
char *place_in_home(const char *name);

/*
 * On the machine: what the variable, which may be NULL, names here or in a
 * shell's startup file.  Otherwise the usual place, which if relative is in the
 * home or where XDG has moved it.
 */
char *place_find(const char *variable, const char *usual);

/* Whether folder/name exists. */
bool place_has(const char *folder, const char *name);

/* Adds the names in a folder, less those that start with a dot. */
void place_list(const char *folder, struct strv *names);

#endif
