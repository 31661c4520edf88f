/*
 * Guessing how much a snapshot will find that is new.  Only its speed depends
 * on the guess.
 */

#ifndef SANDBOXD_GIT_INFLOW_H
#define SANDBOXD_GIT_INFLOW_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Whether git had best write one pack: there is much in untracked files, and
 * most of it has come since that file was written.
 */
bool inflow_wants_pack(const struct worktree *, const char *since);

#endif
