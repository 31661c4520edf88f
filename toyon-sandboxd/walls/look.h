/* Looking at the machine's files, with no link followed unnoticed. */

#ifndef SANDBOXD_WALLS_LOOK_H
#define SANDBOXD_WALLS_LOOK_H

#include <sys/stat.h>

#include "lib/strv.h"

/* S_IFDIR, S_IFLNK and so on; 0 if nothing is there; S_IFMT if unknown. */
mode_t look_type(const char *path);

/* What a link says, or NULL.  The caller frees. */
char *look_link(const char *path);

/*
 * As realpath(3), for an absolute path.  Whether or not it succeeds, it adds
 * the real path of each link that it met to links, unless that is NULL.  The
 * caller frees.
 */
char *look_resolve(const char *path, struct strv *links);

/* Adds the path of each thing in a folder.  False if it cannot be listed. */
bool look_list(const char *folder, struct strv *paths);

/*
 * Adds each path at or under this one that is wanted, without looking inside
 * those, or behind links.
 */
void look_find(const char *path, bool (*wanted)(const struct stat *),
    struct strv *found);

#endif
