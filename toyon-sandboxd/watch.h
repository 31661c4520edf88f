/* Noticing what others do to a worktree while it is awake. */

#ifndef SANDBOXD_WATCH_H
#define SANDBOXD_WATCH_H

#include "lib/terms/spec.h"

struct site;

/*
 * From now on tells the engine when the worktree's refs may have moved, and
 * kills its sandboxes when a protected path loses its mount.  Returns NULL, or
 * why it cannot, which the caller frees.
 */
char *watch_site(struct site *);

void watch_forget(struct site *);

/* Whether the shared refs have moved since they were last exchanged. */
bool watch_stale(const struct spec *);

#endif
