/* The user's remote, reached from the main checkout with no hook or prompt. */

#ifndef SANDBOXD_GIT_REMOTE_H
#define SANDBOXD_GIT_REMOTE_H

#include "toyon-sandboxd/git/worktree.h"

struct remote {
	const char *name;
	const char *url;  /* less any password */
	const char *base; /* the base's ref there */
};

/* The environment in which git fails where it would ask. */
extern const char *const remote_no_prompt[];

/* The one that git push would choose for the base. */
struct remote remote_find(const struct worktree *);

/* The commit that a ref there has now, which is fetched; or "". */
const char *remote_tip(const struct worktree *, const struct remote *,
    const char *ref);

/*
 * Pushes a commit and its large files, provided that the ref is still at seen.
 * Returns false if it is not, and fails if it is refused for another reason.
 */
bool remote_push(const struct worktree *, const struct remote *,
    const char *ref, const char *seen, const char *commit);

#endif
