/* What the commands that show a worktree's changes share. */

#ifndef TOYONCTL_CHANGES_H
#define TOYONCTL_CHANGES_H

#include "toyonctl/api.h"

/* "3 files +10 -2", or "" if there are none.  The caller frees. */
char *changes_summary(const json_t *worktree);

/* How their last check went, or "".  The worktree keeps the string. */
const char *changes_check_state(const json_t *worktree);

/* Passes on --turn and --of. */
void changes_choose(const struct args *, struct request *);

#endif
