/* Linux's mount calls, which name both ends by descriptor. */

#ifndef SANDBOXD_WALLS_MOUNT_H
#define SANDBOXD_WALLS_MOUNT_H

enum {
	MOUNT_READ_ONLY = 1 << 0,
	MOUNT_DEVICES = 1 << 1
};

/* Unless they say otherwise, these return a descriptor or -1 with errno set. */

/*
 * Opens a path as a place.  A link on the way is ELOOP; one at the end stays.
 */
int mount_place(int folder, const char *path);

/* A copy of a place, with all that is mounted under it, attached nowhere. */
int mount_copy(int place, unsigned flags);

/* A new file system, attached nowhere.  Options are name, value, ..., NULL. */
int mount_fresh(const char *type, const char *const *options, unsigned flags);

/* These return 0 or -1. */
int mount_attach(int tree, int place);
int mount_freeze(int tree); /* makes its top mount read-only */

/* Gives the files of a copy the owners that a user namespace maps them to. */
int mount_map_owners(int tree, int user_namespace);

#endif
