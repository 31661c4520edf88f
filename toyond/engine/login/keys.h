/*
 * The keys that the user has stored for built-in agents.  They are in state/
 * and not in logins/, where one worktree's agent could point all the others at
 * a gateway of its choosing.
 */

#ifndef ENGINE_KEYS_H
#define ENGINE_KEYS_H

#include "toyond/agents/catalog.h"
#include "toyond/engine/task.h"

void keys_load(void);

/* Gives each agent of a fresh catalog the key that is stored for it. */
void keys_add_to(struct catalog *);

/* Steps, for the argument "agent".  The first takes "key" and "gateway". */
step_fn keys_store, keys_forget;

#endif
