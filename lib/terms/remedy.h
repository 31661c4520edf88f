/* The rule that would have let a refused write through. */

#ifndef LIB_REMEDY_H
#define LIB_REMEDY_H

/*
 * The path for a write rule, which the caller frees, or NULL if none should be
 * offered.  folder is the worktree's.
 */
char *remedy_for_write(const char *target, const char *folder);

#endif
