/* Telling whether a word names a place where a project could be. */

#ifndef TOYONCTL_PLACE_H
#define TOYONCTL_PLACE_H

#include <stdbool.h>

bool place_is_url(const char *word);

/* Whether a word that names no command is a path or a URL, and no slip. */
bool place_could_be(const char *word);

#endif
