/*
 * An archived worktree.  Only what can be made again is deleted, so whatever
 * nobody thought of is kept.  The private git directory, the agent's state and
 * the refs under refs/toyon/ID/ stay where they are.  worktrees/ID/ has:
 *
 *	packed		while it is being archived: the paths that
 *			refs/toyon/ID/archive can give back, and dependencies
 *	unlanded	likewise: work off the branch that rm must not destroy
 *	archived	the same text, from the first step that changes anything
 *			until the last that restores it
 *	kept/		the files, less those that were deleted
 *	dropped		the paths to write out again
 *	outer-index	the index of the linked worktree, which has gone
 *	restored	stays once it is back; see local.h
 */

#ifndef SANDBOXD_GIT_SHELF_H
#define SANDBOXD_GIT_SHELF_H

#include "toyon-sandboxd/git/worktree.h"

/* What starts each path in "packed".  A NUL ends it. */
#define PACKED_FILE 'f'
#define PACKED_DEPENDENCIES 'd'

bool shelf_holds(const struct worktree *);

#endif
