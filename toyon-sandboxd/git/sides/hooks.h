/* The repository's commit and pre-push hooks, which run only in the sandbox. */

#ifndef SANDBOXD_GIT_HOOKS_H
#define SANDBOXD_GIT_HOOKS_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Copies those that are not among the files to etc/hooks, and from there to the
 * private directory, if they have changed.
 */
void hooks_hand_in(const struct worktree *);

/*
 * Where the user's hooks are inside, whatever the agent has told git.  NULL if
 * there are none, and so any that setup installed count.
 */
const char *hooks_folder(const struct worktree *);

/* Each runs that hook, if there is one, and fails if it refuses. */
const char *hooks_commit_msg(const struct worktree *, const char *message);
void hooks_pre_push(const struct worktree *, const char *remote,
    const char *url, const char *input);

#endif
