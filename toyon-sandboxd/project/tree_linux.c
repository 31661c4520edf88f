/* Copying and moving files, on Linux. */

#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <linux/fs.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "toyon-sandboxd/project/tree.h"

int
tree_copy_bytes(int from, int to, off_t size)
{
	static bool no_reflinks;
	ssize_t n = 1;

	if (size == 0 || (!no_reflinks && ioctl(to, FICLONE, from) == 0))
		return 0;
	no_reflinks |= errno == EOPNOTSUPP || errno == EXDEV;

	for (; size > 0 && n > 0; size -= n)
		if ((n = sendfile(to, from, NULL, (size_t)size)) == -1)
			return -1;
	return 0;
}

int
tree_move(const char *path, int folder, const char *name)
{
	return renameat2(AT_FDCWD, path, folder, name, RENAME_NOREPLACE);
}
