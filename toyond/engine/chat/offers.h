/* What a worktree's agent last offered: slash commands, models and efforts. */

#ifndef ENGINE_OFFERS_H
#define ENGINE_OFFERS_H

#include "toyond/engine/task.h"

/* The handler of MSG_CHAT_OFFER, whose argument is the worktree. */
bool offers_take(void *, struct msg *);

/* A new object, which is empty until the agent has run. */
json_t *offers_load(const struct worktree *);

/* The same, from wherever that agent last ran.  It outlasts the worktree. */
json_t *offers_of_agent(const char *id);

#endif
