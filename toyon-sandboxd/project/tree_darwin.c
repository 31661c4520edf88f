/* Copying and moving files, on macOS. */

#include <copyfile.h>
#include <fcntl.h>
#include <stdio.h>

#include "toyon-sandboxd/project/tree.h"

int
tree_copy_bytes(int from, int to, off_t size)
{
	return size == 0 ? 0 : fcopyfile(from, to, NULL, COPYFILE_DATA);
}

int
tree_move(const char *path, int folder, const char *name)
{
	return renameatx_np(AT_FDCWD, path, folder, name, RENAME_EXCL);
}
