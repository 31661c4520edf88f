/* The user's tokens for private registries, which setup alone may be given. */

#ifndef SANDBOXD_TOOLS_TOKENS_H
#define SANDBOXD_TOOLS_TOKENS_H

#include "toyon-sandboxd/walls/boundary.h"

/*
 * Adds host rules: to held, the private registries for which the user's .npmrc
 * has a token; to chosen, those to which it sends this package.json's packages.
 */
void tokens_survey(const char *manifest, struct strv *held,
    struct strv *chosen);

/* Adds the NAME of each ${NAME} in the text that the daemon has a value for. */
void tokens_variables(const char *text, struct strv *names);

/* After tools_furnish: adds those that the spec names. */
void tokens_furnish(struct boundary *);

#endif
