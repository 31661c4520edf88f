/* Making commits and merges, with no work tree. */

#ifndef SANDBOXD_GIT_HISTORY_H
#define SANDBOXD_GIT_HISTORY_H

#include "lib/strv.h"
#include "toyon-sandboxd/git/git.h"

/* A commit that is nobody's: the same tree and parent give the same id. */
const char *history_stand_in(const struct git *, const char *tree,
    const char *parent);
bool history_is_stand_in(const struct git *, const char *commit);

/* Adds the best common ancestors of two commits. */
void history_forks(const struct git *, const char *, const char *,
    struct strv *forks);

/* A lockfile that theirs has changed since it parted from ours, or "". */
const char *history_new_packages(const struct git *, const char *ours,
    const char *theirs);

/* The tree that merging gives, and the paths in it that have conflicts. */
struct merge {
	const char *tree;
	bool clean;
	struct strv conflicts;
};

struct merge history_merge(const struct git *, const char *ours,
    const char *theirs);

#endif
