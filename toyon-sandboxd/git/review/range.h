/* Which two commits a review compares. */

#ifndef SANDBOXD_GIT_RANGE_H
#define SANDBOXD_GIT_RANGE_H

#include "toyon-sandboxd/git/worktree.h"

/* Commits or trees, all outside. */
struct range {
	const char *from, *to;
	const char *work; /* the commit shown, if it is all the work; or "" */
};

/* What landing this commit would change. */
struct range range_of_work(const struct worktree *, const char *work);

/*
 * What a job's first two arguments ask for: "work" and "", "turn" and its
 * number, "commit" and its id, or "range" and FROM..TO.  Takes the worktree's
 * lock if it needs the files.
 */
struct range range_choose(struct worktree *, const struct strv *args);

#endif
