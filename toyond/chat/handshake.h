/* The steps of ACP from an agent's start until it can be sent a message. */

#ifndef TOYOND_CHAT_HANDSHAKE_H
#define TOYOND_CHAT_HANDSHAKE_H

#include "toyond/chat/conversation.h"

/*
 * Takes the steps, each against a deadline, over an rpc that is open.  Then
 * calls done once, with the agent's name for the session or else with why there
 * is none.  It keeps both strings.
 */
void handshake_begin(const struct conversation *,
    void (*done)(const char *session, const char *why));

/* Makes sure that done is not called. */
void handshake_abandon(void);

#endif
