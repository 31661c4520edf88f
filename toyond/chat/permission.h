/*
 * The agent's requests for permission.  Each gets exactly one answer: its paths
 * are resolved inside the sandbox, and then permit decides, or the user does.
 */

#ifndef TOYOND_CHAT_PERMISSION_H
#define TOYOND_CHAT_PERMISSION_H

#include "toyond/chat/conversation.h"

/* Takes a DOOR_FILES.  The conversation must last. */
void permission_open(int door, const struct conversation *);

/* Forgets the door and the requests, whose agent has gone.  Cards stay. */
void permission_close(void);

/* Takes in the params of a session/request_permission. */
void permission_ask(json_t *id, json_t *params);

/* Answers a request as cancelled, that was not given to permission_ask. */
void permission_dismiss(json_t *id);

/*
 * Cancels the request with that id, or all if it is NULL, and takes its card.
 */
void permission_withdraw(const json_t *id, const char *why);

/* For a change of mode: allows what waits and now needs no answer. */
void permission_reconsider(void);

/* Whether any has been refused or denied since this was last called. */
bool permission_take_refused(void);

#endif
