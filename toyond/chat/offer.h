/*
 * What the agent lets the user pick from: slash commands, models and efforts.
 * The engine keeps the last word of each, for when no agent runs.
 */

#ifndef TOYOND_CHAT_OFFER_H
#define TOYOND_CHAT_OFFER_H

#include "lib/json.h"

/* Each takes in an object with ACP's availableCommands, or configOptions. */
void offer_commands(const json_t *);
void offer_options(const json_t *);

/* The config option of that category, or NULL.  The object keeps it. */
json_t *offer_find(const json_t *, const char *category);

/* Adds the values that an option can take. */
void offer_values(const json_t *option, struct strv *);

/* Whether picking that value means to set nothing. */
bool offer_leaves_to_agent(const json_t *option, const char *value);

#endif
