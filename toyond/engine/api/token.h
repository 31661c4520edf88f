/* The machine's token, and the file that holds it. */

#ifndef ENGINE_TOKEN_H
#define ENGINE_TOKEN_H

#include "toyond/engine/task.h"

/*
 * Reads it, or makes it.  The engine can do so only before it is confined.
 * Fatal on failure.
 */
void token_load(void);

bool token_matches(const char *offered);

/* Whether it is somewhere in a text of the daemon's own. */
bool token_is_in(const char *);

/* The front is given only its hash. */
void token_tell_front(void);

/* Only for one who has shown a ticket. */
step_fn token_reply;

#endif
