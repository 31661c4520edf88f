/*
 * A boundary for a system that has no mounts, and can only allow or refuse each
 * path where it really lies.  Nothing here is peculiar to macOS.
 *
 * What a mount would have moved is used at its source.  The stand-in for the
 * home is a real folder, which HOME names.  What a mount would have covered
 * cannot be opened, and seems absent.
 *
 * That last is how git finds the private directory.  The worktree's .git seems
 * absent, so git looks in the folder above, where a link leads to the gitfile.
 */

#ifndef SANDBOXD_WALLS_BYPATH_H
#define SANDBOXD_WALLS_BYPATH_H

#include "toyon-sandboxd/walls/table.h"

/*
 * The same walls, with only these rows: ROW_MACHINE, ROW_COVER for what cannot
 * be opened, and ROW_LINK for a link that may be followed.  Each comes after
 * the one above it.  It looks at no file, and is never freed.
 */
struct boundary *bypath_table(const struct boundary *, const char *stand_in);

/* Makes the stand-in afresh, and that link.  Failure is fatal. */
void bypath_furnish(const struct boundary *, const char *stand_in);

/* Each kind of sandbox has its own, out of the others' sight.  Caller frees. */
char *bypath_stand_in(const struct boundary *);

#endif
