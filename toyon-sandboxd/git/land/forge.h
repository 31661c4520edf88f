/* Pull requests, through the user's gh, run from the main checkout. */

#ifndef SANDBOXD_GIT_FORGE_H
#define SANDBOXD_GIT_FORGE_H

#include "toyon-sandboxd/git/worktree.h"

/* Fails if gh is not installed. */
void forge_require(const struct worktree *);

/*
 * Opens one for the branch unless one is open.  The message's first line is its
 * title.  Returns what gh says of it, as JSON.
 */
const char *forge_propose(const struct worktree *, const char *base_ref,
    const char *message);

#endif
