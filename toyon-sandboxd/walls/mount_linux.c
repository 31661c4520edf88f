/* Linux's mount calls, by number: not every libc has wrappers for them. */

#include <sys/syscall.h>

#include <linux/mount.h>
#include <linux/openat2.h>

#include <fcntl.h>
#include <unistd.h>

#include "lib/fd.h"
#include "toyon-sandboxd/walls/mount.h"

static unsigned
attributes(unsigned flags)
{
	return MOUNT_ATTR_NOSUID |
	    (flags & MOUNT_READ_ONLY ? MOUNT_ATTR_RDONLY : 0) |
	    (flags & MOUNT_DEVICES ? 0 : MOUNT_ATTR_NODEV);
}

static int
change(int tree, unsigned how, struct mount_attr attr)
{
	return (int)syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH | how,
	    &attr, sizeof(attr));
}

int
mount_place(int folder, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_NOFOLLOW | O_CLOEXEC,
		.resolve = RESOLVE_NO_SYMLINKS };

	return (int)syscall(SYS_openat2, folder, path, &how, sizeof(how));
}

int
mount_copy(int place, unsigned flags)
{
	int tree = (int)syscall(SYS_open_tree, place, "",
	    OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE);

	if (tree != -1 &&
	    change(tree, AT_RECURSIVE,
		(struct mount_attr){ .attr_set = attributes(flags) }) == -1)
		fd_close(&tree);
	return tree;
}

int
mount_fresh(const char *type, const char *const *options, unsigned flags)
{
	int setup = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC), tree = -1;

	for (; setup != -1 && *options != NULL; options += 2)
		if (syscall(SYS_fsconfig, setup, FSCONFIG_SET_STRING,
			options[0], options[1], 0) == -1)
			fd_close(&setup);
	if (setup != -1 &&
	    syscall(SYS_fsconfig, setup, FSCONFIG_CMD_CREATE, NULL, NULL, 0) ==
		0)
		tree = (int)syscall(SYS_fsmount, setup, FSMOUNT_CLOEXEC,
		    attributes(flags));
	fd_close(&setup);
	return tree;
}

int
mount_attach(int tree, int place)
{
	return (int)syscall(SYS_move_mount, tree, "", place, "",
	    MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
}

int
mount_freeze(int tree)
{
	return change(tree, 0,
	    (struct mount_attr){ .attr_set = MOUNT_ATTR_RDONLY });
}

int
mount_map_owners(int tree, int user_namespace)
{
	return change(tree, AT_RECURSIVE,
	    (struct mount_attr){ .attr_set = MOUNT_ATTR_IDMAP,
		.userns_fd = (unsigned)user_namespace });
}
