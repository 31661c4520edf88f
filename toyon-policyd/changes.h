/* Being told that a file of the policy may have changed. */

#ifndef TOYON_POLICYD_CHANGES_H
#define TOYON_POLICYD_CHANGES_H

#include "toyon-policyd/read.h"

/*
 * Watches each file and its folder as they are now, and for those that are
 * missing to come.  Call it before confinement.  Returns 0, or -1 with errno
 * set.
 */
int changes_watch(const struct source *, void (*changed)(void));

#endif
