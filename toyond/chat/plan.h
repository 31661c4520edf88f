/*
 * The agent's plan.  It becomes a card when the turn ends, since approval needs
 * another sandbox, and so another process of the agent.
 */

#ifndef TOYOND_CHAT_PLAN_H
#define TOYOND_CHAT_PLAN_H

#include <stdbool.h>

/* What the agent says, and that it has gone on to use a tool. */
void plan_hear(const char *piece);
void plan_break(void);

/*
 * It has asked for approval: of the first text given, or else its last reply.
 */
void plan_offer(const char *);
bool plan_offered(void);

/* A handoff's card has its plan, so its last reply is none. */
void plan_hand_off(void);

/* Raises the card, unless it has said nothing at all. */
void plan_raise(void);

void plan_forget(void);

#endif
