/* Turns: the agent is given the user's messages one at a time, in order. */

#ifndef TOYOND_CHAT_TURN_H
#define TOYOND_CHAT_TURN_H

#include "toyond/chat/conversation.h"

/* Goes on from where the transcript stops.  The conversation must last. */
void turn_init(struct conversation *);

/* Each of these answers the engine's request with that id. */
void turn_send(uint32_t id, json_t *fields); /* which it frees */
void turn_cancel(uint32_t id);

/* For when a card, or something else that held up the next turn, has gone. */
void turn_proceed(void);

/* The engine has taken the checkpoint that a turn waits for, or given up. */
void turn_checkpointed(uint32_t number);

#endif
