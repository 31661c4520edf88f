/* Bringing objects out of a sandbox, as data that is checked on arrival. */

#ifndef SANDBOXD_GIT_IMPORT_H
#define SANDBOXD_GIT_IMPORT_H

#include "toyon-sandboxd/git/git.h"

/*
 * Afterwards the repository outside has this commit, whole and well formed.  No
 * ref holds it yet.  known is a commit that both sides have, or "".
 */
void import_commit(const struct git *inside, const struct git *outside,
    const char *commit, const char *known);

#endif
