/* Small files that no sandbox can write, for jobs that fail if they must. */

#ifndef SANDBOXD_GIT_DISK_H
#define SANDBOXD_GIT_DISK_H

#include <sys/stat.h>

#include <stdbool.h>

/* Whether anything has this name, be it only a link. */
bool disk_has(const char *folder, const char *name);

/* As lstat(2), with all zeros if there is no such file. */
struct stat disk_stat(const char *path);

/* The text of a file, or "" if there is none to read. */
const char *disk_read(const char *path);

/*
 * Replaces a file, unless it holds this text already.  Like the files that git
 * checks out beside it, it reaches the disk when the kernel sees fit.
 */
void disk_write(const char *path, const char *text);

void disk_mkdirs(const char *path);
void disk_remove(const char *path);

/* Renames, so that a crash does not undo it. */
void disk_move(const char *from, const char *to);

/* Puts this in its name, if it is there, for the job sweep to delete it. */
#define DISK_DISCARDED ".gone-"
void disk_discard(const char *path);

/* A new file with no name, on the disk that holds folder. */
int disk_scratch(const char *folder);

/* Opens the folder that holds a path under top, following no link; or -1. */
int disk_open_parent(const char *top, const char *path, bool make);

/*
 * As lstat(2), for a path under top that a sandbox has named.  What lies behind
 * a link or ".." is ENOENT, or the answer would tell of files that it cannot
 * see.
 */
int disk_stat_under(const char *top, const char *path, struct stat *);

#endif
