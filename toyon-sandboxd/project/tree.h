/* Copying a file or a folder out of the main checkout, following no link. */

#ifndef SANDBOXD_PROJECT_TREE_H
#define SANDBOXD_PROJECT_TREE_H

#include <sys/types.h>

#include "toyon-sandboxd/project/relocate.h"

struct tree_copy {
	const struct relocation *relocation;
	const char *shown; /* its path, for the user */
	size_t files;	   /* so far */
};

/*
 * Copies name, in the folder from, to a new_name in the folder to that nothing
 * has yet.  Returns 0, or -1 with errno set and part of the copy made.
 */
int tree_copy(struct tree_copy *, int from, const char *name, int to,
    const char *new_name);

/* Has the kernel share or copy a file's bytes.  0, or -1 with errno set. */
int tree_copy_bytes(int from, int to, off_t size);

/* Renames a path into a folder, unless the name is taken.  Returns likewise. */
int tree_move(const char *path, int folder, const char *name);

#endif
