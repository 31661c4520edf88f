/* Making a git directory for a sandbox. */

#ifndef SANDBOXD_GIT_PRIVATE_H
#define SANDBOXD_GIT_PRIVATE_H

#include "toyon-sandboxd/git/git.h"

/*
 * Makes dir, for the files in folder, borrowing the lender's objects.  config
 * is more text for its config file, and head is what HEAD holds.  This writes
 * from outside: it is only for a worktree in which no one has worked yet.
 */
void private_create(const char *dir, const char *folder,
    const struct git *lender, const char *head, const char *config);

#endif
