/* The paths at the top of a worktree that configure agents. */

#ifndef SANDBOXD_WALLS_PROTECTED_H
#define SANDBOXD_WALLS_PROTECTED_H

#include <stdbool.h>

/* Each list ends in NULL. */
extern const char *const protected_files[];
extern const char *const protected_folders[];

/* What stays writable in each of those folders. */
extern const char *const protected_exceptions[];

/*
 * A mount needs something to stand on, so where a protected path is absent the
 * launcher makes a placeholder.  A file holds PROTECTED_EMPTY.  Each exception
 * holds a file named PROTECTED_KEEP, or git clean would try to remove it.
 * Each folder gets a .gitignore with PROTECTED_IGNORE, which outranks the
 * project's own.
 */
#define PROTECTED_EMPTY "{}\n"
#define PROTECTED_KEEP ".toyon-keep"
#define PROTECTED_IGNORE "/.gitignore\n" PROTECTED_KEEP "\n"

/* OpenCode writes this one itself, so it is nobody's work whatever it holds. */
#define PROTECTED_LITTER ".opencode/.gitignore"

/* Whether a path, relative to the top of the worktree, is protected. */
bool protected_path(const char *);

#endif
