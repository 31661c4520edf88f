/* Mending git's paths after a project or TOYON_HOME has been moved. */

#ifndef SANDBOXD_GIT_RELINK_H
#define SANDBOXD_GIT_RELINK_H

#include "lib/terms/spec.h"

/*
 * Returns NULL, or why it failed; then it can be repeated.  It is for a
 * short-lived process, and frees nothing.
 */
const char *relink(const struct spec *);

#endif
