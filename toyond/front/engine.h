/* The front's channel to the engine. */

#ifndef FRONT_ENGINE_H
#define FRONT_ENGINE_H

#include "lib/ipc/msg.h"

/* Takes the socket.  Calls that waited for the last engine fail. */
void engine_meet(int sock);

/* chan_send, on that socket. */
void engine_tell(struct msg *);

/* Whether there is an engine, and it can take another request. */
bool engine_is_free(void);

/* All of a MSG_REQUEST but its id and its body. */
struct msg engine_request(const char *token, const char *method,
    const char *path, const struct strv *query);
uint32_t engine_next_id(void);

/* Returns the id of the request, or 0 if the engine cannot take it now. */
uint32_t engine_ask_stream(const char *token, const char *path,
    const char *arguments);

/* Says that nobody waits for the answer any more. */
void engine_abandon(uint32_t id);

#endif
