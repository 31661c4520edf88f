/*
 * Setup runs again after a restore, and often writes .env afresh.  These keep
 * it from undoing the user's edits to ignored files of that kind.
 */

#ifndef SANDBOXD_GIT_LOCAL_H
#define SANDBOXD_GIT_LOCAL_H

#include "lib/terms/spec.h"

struct local_file;

/* Their text; NULL if there are none, or the worktree was never restored. */
struct local_file *local_read(const struct spec *);

/* Writes back each that has changed. */
void local_put_back(const struct spec *, const struct local_file *);

#endif
