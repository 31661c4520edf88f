/*
 * The agent's requests for permission.  Each gets exactly one answer, soon:
 * its paths are resolved inside the sandbox, and then permit decides.
 */

#ifndef TOYOND_CHAT_PERMISSION_H
#define TOYOND_CHAT_PERMISSION_H

#include "lib/json.h"
#include "lib/proto.h"

/* Takes fd, a DOOR_FILES.  Relative paths start at folder, which must last. */
void permission_open(int fd, const char *folder, enum mode);

/* Forgets the door and the requests, whose agent has gone. */
void permission_close(void);

/* Takes in the params of a session/request_permission. */
void permission_ask(json_t *id, json_t *params);

/* Answers one request, or all that wait, as cancelled. */
void permission_dismiss(json_t *id);
void permission_dismiss_all(void);

#endif
