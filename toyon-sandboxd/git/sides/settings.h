/* What git is told about a worktree, on each side of the wall. */

#ifndef SANDBOXD_GIT_SETTINGS_H
#define SANDBOXD_GIT_SETTINGS_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Writes these from the user's own settings, where they have changed:
 *
 *	etc/gitconfig		for every repository in the sandbox
 *	etc/gitconfig.project	for the private directory
 *	etc/ignore		the user's global ignores
 *	etc/ignore.inner	with info/exclude and all protected paths
 *	etc/ignore.outer	with info/exclude and the placeholders
 *	etc/attributes		the user's global attributes and info/attributes
 *
 * and the linked worktree's config.worktree, with which the user's own git
 * runs nothing that is among the files.
 */
void settings_refresh(const struct worktree *);

/*
 * Whether git would check files out as it did.  The config must have been read.
 */
bool settings_same_checkout(const struct worktree *);

/* Has git on both sides ignore these paths from now on. */
void settings_ignore_copies(const struct worktree *, const struct strv *paths);

/* For a new private directory, whose own attributes outrank the project's. */
void settings_copy_attributes(const struct worktree *, const char *git_dir);

#endif
