/* The API over HTTP: checks the token, and asks the engine. */

#ifndef FRONT_API_H
#define FRONT_API_H

#include <microhttpd.h>

#include "lib/ipc/msg.h"

/*
 * The front is given only this, and closes each WebSocket that an earlier token
 * opened.  False if it is not the length of a hash.
 */
bool api_set_token_hash(const void *, size_t len);
bool api_is_token(const char *);

/* Takes a socket to the engine.  Calls that waited for the last one fail. */
void api_set_engine(int sock);

/* chan_send, on that socket. */
void api_tell_engine(struct msg *);

/* Returns the id of the request, or 0 if the engine cannot take it now. */
uint32_t api_ask_stream(const char *token, const char *path,
    const char *arguments);

/* A part of the site that the engine answers for. */
struct service {
	size_t body_max;
	const char *too_large;
	const char *allow; /* its methods, if all its paths have the same */

	/* From the head alone: 0, or a refusal's status and a constant *why. */
	unsigned (*admit)(struct MHD_Connection *, const char **why);
	void (*leave)(struct MHD_Connection *); /* if admitted; may be NULL */

	/* All of the message for the engine but the body, which comes last. */
	struct msg (*request)(struct MHD_Connection *, const char *method,
	    const char *path);
};

/* For the path that follows /api/v1. */
extern const struct service api_service;

/* What follows "Authorization: Bearer ", or NULL. */
const char *api_bearer(struct MHD_Connection *);

/*
 * A libmicrohttpd handler.  If it has set *state, pass that to api_forget when
 * the request is over.
 */
enum MHD_Result api_serve(const struct service *, struct MHD_Connection *,
    const char *method, const char *path, const char *piece, size_t *len,
    void **state);
void api_forget(void *state);

#endif
