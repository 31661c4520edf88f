/* Putting an agent's JSON-RPC errors into words. */

#ifndef TOYOND_CHAT_FAILURE_H
#define TOYOND_CHAT_FAILURE_H

#include "toyond/chat/conversation.h"

bool failure_is_sign_in(const json_t *error);

/* What the agent said, or how to sign it in.  The caller frees. */
char *failure_explain(const struct conversation *, const json_t *error);

#endif
