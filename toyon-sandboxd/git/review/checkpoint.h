/*
 * Checkpoints are snapshots, kept under refs/toyon/ID/:
 *
 *	before/N	the work as the agent found it in turn N
 *	before/rN	the work as the Nth rewind found it
 *	after/N		the work as turn N left it, unless the next came at once
 */

#ifndef SANDBOXD_GIT_CHECKPOINT_H
#define SANDBOXD_GIT_CHECKPOINT_H

#include "toyon-sandboxd/git/worktree.h"

/* The commit of the checkpoint with this name: N or rN. */
const char *checkpoint_require(const struct worktree *, const char *name);

/* The work at the end of a turn, or "" if that is the present. */
const char *checkpoint_after(const struct worktree *, const char *number);

/* The work as a turn left it, if no snapshot has differed since; or else "". */
const char *checkpoint_if_newest(const struct worktree *, const char *number);

#endif
