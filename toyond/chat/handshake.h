/* The steps of ACP from an agent's start until it can be sent a message. */

#ifndef TOYOND_CHAT_HANDSHAKE_H
#define TOYOND_CHAT_HANDSHAKE_H

#include "toyond/chat/conversation.h"

/* With the agent's name for the session, and its answer to initialize. */
typedef void handshake_opened_fn(const char *session, const json_t *about);

/* answered is false if the agent was silent. */
typedef void handshake_failed_fn(const char *why, bool answered);

/*
 * Takes the steps, each against a deadline, over an rpc that is open.  Then
 * calls one of the two, and lends it the string.
 */
void handshake_begin(const struct conversation *, handshake_opened_fn *,
    handshake_failed_fn *);

/* Makes sure that neither is called. */
void handshake_abandon(void);

#endif
