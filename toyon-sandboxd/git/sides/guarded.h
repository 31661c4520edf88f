/*
 * Git and the protected paths.  Git in a sandbox cannot write them, so a sparse
 * checkout keeps it from trying, and they are brought up to date from outside.
 */

#ifndef SANDBOXD_GIT_GUARDED_H
#define SANDBOXD_GIT_GUARDED_H

#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/worktree.h"

/* The text of info/sparse-checkout. */
const char *guarded_sparse_patterns(const struct worktree *);

/* Whether a path is protected, by its name or by a link. */
bool guarded_has(const struct worktree *, const char *path);

/* Adds pathspecs that leave out those which are there. */
void guarded_exclude(const struct worktree *, struct strv *pathspecs);

/* Has the private index overlook the files of those among the changes. */
void guarded_skip(const struct worktree *, const struct change *);

/* Adds the changed paths that the user should look at before all others. */
void guarded_call_out(const struct worktree *, const struct change *,
    struct strv *paths);

/* Inside, git could neither add nor clean any that is untracked. */
const char *guarded_ignore_inside(void);

/* Outside, only placeholders are hidden: the user may commit the rest. */
const char *guarded_ignore_outside(const struct worktree *);

/*
 * If the branch has taken in a newer commit of the base, gives the protected
 * files their text from that commit.  One that the user edited gets a note.
 */
void guarded_refresh(struct worktree *, const char *base, const char *tip);

#endif
