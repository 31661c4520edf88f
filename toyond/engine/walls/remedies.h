/* What can be done about a refusal. */

#ifndef ENGINE_REMEDIES_H
#define ENGINE_REMEDIES_H

#include "lib/json.h"

struct worktree;

/* A new object for the API, about HOST:PORT.  It needs a survey. */
json_t *remedy_of_connection(const struct worktree *, const char *target);

#endif
