/*
 * Submodules.  Each that the user has cloned gets a private git directory of
 * its own, which borrows the objects of the user's clone.
 */

#ifndef SANDBOXD_GIT_MODULES_H
#define SANDBOXD_GIT_MODULES_H

#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/worktree.h"

/* Checks out those among the files of a new worktree, at any depth. */
void modules_check_out(const struct worktree *, const char *commit,
    const struct change *files);

/*
 * Sees that the user's clones have each commit that the changes link to, on a
 * new branch if it was made in the sandbox.  Fails if one would be lost.
 */
void modules_import(const struct worktree *, const struct change *);

/*
 * The branch has moved between these commits: those that it left behind follow,
 * or the next commit would take them back.
 */
void modules_follow(const struct worktree *, const char *from, const char *to);

/* The user's clones that the worktree borrows from. */
void modules_lenders(const struct worktree *, struct strv *git_dirs);

#endif
