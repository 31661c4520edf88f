/* Opening a project. */

#ifndef TOYONCTL_OPEN_H
#define TOYONCTL_OPEN_H

#include <stdbool.h>

/* Whether a word that names no command is a path or a URL, and no slip. */
bool open_could_mean(const char *word);

#endif
