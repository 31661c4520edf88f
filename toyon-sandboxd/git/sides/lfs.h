/* Large files, whose commits hold only pointers to them. */

#ifndef SANDBOXD_GIT_LFS_H
#define SANDBOXD_GIT_LFS_H

#include "toyon-sandboxd/git/git.h"

/*
 * Copies out of the private directory, checking their hashes, the large files
 * that commit points to and neither known nor a remote's branch does.  Returns
 * the hash of one that is nowhere to be had, or NULL.
 */
const char *lfs_import(const struct git *inside, const char *private_dir,
    const struct git *outside, const char *commit, const char *known);

/* The same, but none may be missing. */
void lfs_require(const struct git *inside, const char *private_dir,
    const struct git *outside, const char *commit, const char *known);

/* Whether commit points to any that known and that remote's branches do not. */
bool lfs_has_pointers(const struct git *, const char *commit, const char *known,
    const char *remote);

#endif
