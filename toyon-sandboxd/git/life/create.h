/* The parts of making a worktree that a repair needs too. */

#ifndef SANDBOXD_GIT_CREATE_H
#define SANDBOXD_GIT_CREATE_H

#include "toyon-sandboxd/git/worktree.h"

void create_folders(const struct worktree *);

/* Makes the private git directory, at that commit, and checks it out. */
void create_private(struct worktree *, const char *start);

#endif
