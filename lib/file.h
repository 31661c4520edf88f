/* Whole files and folders.  Each call returns 0, or -1 with errno set. */

#ifndef LIB_FILE_H
#define LIB_FILE_H

#include <sys/types.h>

#include <stdbool.h>

#include "lib/buf.h"
#include "lib/strv.h"

/* The flags that open a folder, and not a link to one. */
#define FILE_OPEN_FOLDER (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

/* Adds all that is left to read.  More than max bytes is EFBIG. */
int file_read_fd(int fd, struct buf *, size_t max);

/* The same for a path, which must name a regular file. */
int file_read(const char *path, struct buf *, size_t max);

/* Adds the pieces of a file between any of the separators, as strv_split. */
int file_read_split(const char *path, const char *separators, struct strv *,
    size_t max);

/* Adds the names in a folder; the second, none that starts with a dot. */
int file_list(const char *folder, struct strv *names);
int file_list_visible(const char *folder, struct strv *names);

/* Writes to a file that exists, and in place: one of the kernel's. */
int file_set(const char *path, const char *text);

int file_write_fd(int fd, const void *, size_t len);

/* This one returns a descriptor, from which these bytes can be read. */
int file_in_memory(const void *, size_t len);

/* Makes a file that must not exist yet.  A failure leaves no part of it. */
int file_create(int folder, const char *name, const char *text, mode_t);

/* Writes, syncs and renames: a crash leaves the old file or the new one. */
int file_replace(const char *path, const void *, size_t len, mode_t);

/* Makes a folder's entries survive a crash. */
int file_sync_folder(const char *path);

/* Whether the disk that holds it is all but out of blocks, or of inodes. */
bool file_disk_is_full(const char *path);

/* Makes a folder and those above it, mode 0700. */
int file_mkdirs(const char *path);

/*
 * Removes a file, or a folder with all that it holds, read-only folders too.
 * Follows no link.  It is no error if nothing is there.
 */
int file_remove_tree(const char *path);

#endif
