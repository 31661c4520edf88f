/*
 * Where a protected path is a link, the walls protect what it leads to, and git
 * has to treat that as protected too.  Paths are relative to the top.
 */

#ifndef SANDBOXD_GIT_LINKED_H
#define SANDBOXD_GIT_LINKED_H

#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/worktree.h"

/* Asks the walls, once a new worktree has its files. */
void linked_record(struct worktree *, const struct change *files);

/* Whether a path is protected in this way. */
bool linked_has(const struct worktree *, const char *path);

/* Whether a link ends at it: once removed, it would be an agent's to make. */
bool linked_is_target(const struct worktree *, const char *path);

/* Adds each path that a link ends at. */
void linked_targets(const struct worktree *, struct strv *paths);

/* Adds the lines that keep those paths out of a sparse checkout. */
void linked_add_patterns(const struct worktree *, struct buf *);

#endif
