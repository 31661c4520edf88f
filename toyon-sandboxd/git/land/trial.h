/*
 * The check before a landing.  It runs on a fresh checkout, in
 * worktrees/ID/trial, which a sandbox of its own has in the place of the
 * worktree's files.  So no agent can reach it, and packages that know the
 * worktree's path still work.
 */

#ifndef SANDBOXD_GIT_TRIAL_H
#define SANDBOXD_GIT_TRIAL_H

#include "toyon-sandboxd/git/land/check.h"

/* Closes lock, the worktree's, before the command starts. */
struct outcome trial_check(const struct worktree *, const char *commit,
    const char *line, int lock);

#endif
