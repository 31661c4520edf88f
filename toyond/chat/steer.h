/*
 * Speaking to the agent in the middle of its turn: the user's messages that are
 * meant to steer it, and the reasons for refusals, which ACP's answer to a
 * request has no room for.
 */

#ifndef TOYOND_CHAT_STEER_H
#define TOYOND_CHAT_STEER_H

#include "lib/json.h"

/* The function is called when an attempt has had its answer. */
void steer_init(void (*)(void));

/*
 * Which session is in a turn that can be steered; NULL if none is.  The string
 * must last until the next call.
 */
void steer_aim(const char *);

/* Forgets an attempt whose agent has gone. */
void steer_close(void);

/* Adds a line of Toyon's own to what the agent has yet to be told. */
void steer_remark(const char *, ...) PRINTF_LIKE(1, 2);

/* Marks the lines so far as ones that must not wait for the next message. */
void steer_insist(void);

/* Whether any of those has yet to be passed on. */
bool steer_overdue(void);

/* The lines that could not be passed on, or NULL.  The caller frees. */
char *steer_take_remarks(void);

/* Makes the next attempt, if there is something to say and a way to. */
void steer_advance(void);

/* While this is so, it is not known whether a message still waits. */
bool steer_undecided(void);

#endif
