/* What a project's env files say about the services that it uses. */

#ifndef ENGINE_ENVFILE_H
#define ENGINE_ENVFILE_H

#include "lib/strv.h"

/* Adds NAME=value for each line that sets a variable. */
void envfile_parse(const char *text, struct strv *env);

/*
 * Adds a clean host rule for each URL, and each NAME_HOST with its NAME_PORT.
 */
void envfile_hosts(const struct strv *env, struct strv *rules);

/* Adds the name of each variable that chooses a database on a server. */
void envfile_databases(const struct strv *env, struct strv *names);

#endif
