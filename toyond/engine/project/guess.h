/* Guessing a project's settings from its files. */

#ifndef ENGINE_GUESS_H
#define ENGINE_GUESS_H

#include "lib/strv.h"

/* The text of a toyon.json, from findings.  The caller frees. */
char *guess_settings(const struct strv *found);

#endif
