/*
 * The boundary: the one table of what a sandbox sees and may change.  It feeds
 * the mounts, the judging of file tools, toyonctl walls and doctor.
 */

#ifndef SANDBOXD_WALLS_BOUNDARY_H
#define SANDBOXD_WALLS_BOUNDARY_H

#include "lib/terms/spec.h"

struct boundary;

/*
 * Looks at the machine to see what is there, and changes nothing.  For
 * short-lived processes: it is never freed, and the spec must last.
 */
struct boundary *boundary_new(const struct spec *, enum sandbox_kind);

/*
 * Shows one of the machine's files or folders read-only, at its own path,
 * unless it is absent or would reveal the home directory or TOYON_HOME.
 * why is for the user, and must last.  Returns whether the path will be seen.
 */
bool boundary_show(struct boundary *, const char *path, const char *why);

/* Whether a rule of the user's opens this name in the home. */
bool boundary_opens(const struct boundary *, const char *name);

/* Hides a file or folder inside one that is shown. */
void boundary_hide(struct boundary *, const char *path, const char *why);

/* Makes a file, or a link, in the stand-in home or another made-up folder. */
void boundary_file(struct boundary *, const char *path, const char *text);
void boundary_link(struct boundary *, const char *path, const char *target);

/*
 * Has the worker, from inside, make a folder (target NULL) or a link in a
 * writable place before any command runs, unless something is there already.
 */
void boundary_seed(struct boundary *, const char *path, const char *target);

/* The environment that every command starts from. */
struct strv *boundary_env(struct boundary *);

#endif
