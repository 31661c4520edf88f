/* The API over HTTP: checks the token, and asks the engine. */

#ifndef FRONT_API_H
#define FRONT_API_H

#include <microhttpd.h>

#include "lib/msg.h"

/* The front keeps only this.  False if it is not the length of a hash. */
bool api_set_token_hash(const void *, size_t len);

/* Takes a socket to the engine.  Calls that waited for the last one fail. */
void api_set_engine(int sock);

/* chan_send, on that socket. */
void api_tell_engine(struct msg *);

/*
 * A libmicrohttpd handler, for the path that follows /api/v1.  If it has set
 * *state, pass that to api_forget when the request is over.
 */
enum MHD_Result api_serve(struct MHD_Connection *, const char *method,
    const char *path, const char *piece, size_t *len, void **state);
void api_forget(void *state);

#endif
