/*
 * The three ways to join work to the base.  Commits are made outside, with no
 * work tree, and signed if the user's config says so.
 */

#ifndef SANDBOXD_GIT_METHOD_H
#define SANDBOXD_GIT_METHOD_H

#include "toyon-sandboxd/git/worktree.h"

struct joining {
	const char *onto, *work;
	const char *tree; /* of their merge: every method ends at it */

	const char *message; /* the user's, or "" */
	const char *title;
	bool for_review; /* it is the branch that moves, and not the base */
};

/* Each returns a commit that has onto in its history. */
const char *method_merge(const struct worktree *, const struct joining *);
const char *method_squash(const struct worktree *, const struct joining *);
const char *method_rebase(const struct worktree *, const struct joining *);

/* One message for all of the work. */
const char *method_summary(const struct worktree *, const struct joining *);

#endif
