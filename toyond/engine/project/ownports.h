/* The ports at which a project's own servers listen outside Toyon. */

#ifndef ENGINE_OWNPORTS_H
#define ENGINE_OWNPORTS_H

#include "toyond/engine/project/settings.h"

/*
 * Adds localhost:PORT for each that the servers' commands, the scripts named
 * dev or the env files give away.  One that only the code knows is missed.
 */
void ownports_list(const struct settings *, const struct strv *found,
    struct strv *rules);

/* Whether a command, or NULL, seems to start more than one server. */
bool ownports_are_several(const char *command);

#endif
