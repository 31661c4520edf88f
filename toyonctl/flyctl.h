/* Fly's own command.  Each failure is fatal, and names the step. */

#ifndef TOYONCTL_FLYCTL_H
#define TOYONCTL_FLYCTL_H

#include "lib/buf.h"
#include "lib/json.h"

/* What is about to be done, as in "cannot make the volume", and the remedy. */
void flyctl_step(const char *what, const char *remedy);

/* It has the terminal, for its questions, and its output is progress. */
void flyctl_run(const char *const *args);

/* The same, but this is its standard input, and touches no disk. */
void flyctl_feed(const char *const *args, const struct buf *);

/* What it prints.  The caller frees the first and owns the second. */
char *flyctl_read(const char *const *args);
json_t *flyctl_list(const char *const *args);

/* The first in a list whose key has that value, or NULL. */
json_t *flyctl_pick(const json_t *list, const char *key, const char *value);

#endif
