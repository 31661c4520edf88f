/* Making again what was deleted of a worktree. */

#ifndef SANDBOXD_GIT_REPAIR_H
#define SANDBOXD_GIT_REPAIR_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * For a job that has the lock and is confined.  It does nothing if nothing has
 * gone, and adds a note for each part that it makes.  Returns whether the files
 * were among those.
 */
bool repair(struct worktree *);

#endif
