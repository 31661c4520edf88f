/* Seeing that a checkout will fit, as git stops half way if it does not. */

#ifndef SANDBOXD_GIT_ROOM_H
#define SANDBOXD_GIT_ROOM_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Fails the job unless the folder's files can go from one commit to the other.
 */
void room_require(const struct worktree *, const char *folder, const char *from,
    const char *to);

#endif
