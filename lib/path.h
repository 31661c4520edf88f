/* Path names, as text: nothing here looks at the disk. */

#ifndef LIB_PATH_H
#define LIB_PATH_H

#include <stdbool.h>

/* Whether path is folder itself or lies under it.  Both must be clean. */
bool path_within(const char *path, const char *folder);

/* Absolute, with no empty, "." or ".." part and no slash at the end. */
bool path_is_clean(const char *);

/* As git has it, a colon that comes before any slash makes a URL. */
bool path_is_url(const char *);

/* The folder that holds path.  The caller frees. */
char *path_parent(const char *);

/* The last part of path. */
const char *path_name(const char *);

#endif
