/*
 * When Toyon runs as root, a sandbox has no capabilities, but it still owns the
 * system's files.  These take that away.
 */

#ifndef SANDBOXD_WALLS_SUPERUSER_H
#define SANDBOXD_WALLS_SUPERUSER_H

#include <sys/stat.h>

#include <stdbool.h>

/*
 * False for the root of a user namespace that only borrows the system.  The
 * first call must come before any change of namespace.
 */
bool superuser_owns_system(void);

/* Whether a file is closed to users other than its owner and its group. */
bool superuser_only(const struct stat *);

/* Makes root a stranger to a mount_copy; false if its file system cannot. */
bool superuser_disown(int tree);

#endif
