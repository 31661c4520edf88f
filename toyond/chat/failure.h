/* Putting an agent's JSON-RPC errors into words. */

#ifndef TOYOND_CHAT_FAILURE_H
#define TOYOND_CHAT_FAILURE_H

#include "toyond/chat/conversation.h"

/* How the words for a missing login end. */
#define FAILURE_SIGN_IN " is not signed in."

bool failure_is_sign_in(const json_t *error);

/* What the agent said, and whether it lacks a login.  The caller frees. */
char *failure_explain(const struct conversation *, const json_t *error);

/*
 * Writes the row for why a message's turn failed.  If those are the words for a
 * missing login, asks the engine for a card.
 */
void failure_report(const char *why, const json_t *message);

#endif
