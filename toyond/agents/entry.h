/* One entry of agents.json. */

#ifndef TOYOND_AGENTS_ENTRY_H
#define TOYOND_AGENTS_ENTRY_H

#include "lib/json.h"
#include "toyond/agents/catalog.h"

/*
 * Adds what the entry says to the agent.  Returns NULL, or what is wrong with
 * it, which the caller frees.  No message quotes a variable's value.
 */
char *entry_read(struct agent *, json_t *entry);

#endif
