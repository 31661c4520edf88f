/* The API over HTTP: checks the token, and asks the engine. */

#ifndef FRONT_API_H
#define FRONT_API_H

#include <microhttpd.h>

#include "lib/ipc/msg.h"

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

/*
 * A libmicrohttpd handler.  If it has set *state, pass that to api_forget when
 * the request is over.
 */
enum MHD_Result api_serve(const struct service *, struct MHD_Connection *,
    const char *method, const char *path, const char *piece, size_t *len,
    void **state);
void api_forget(void *state);

/* For MSG_REPLY. */
bool api_handle_reply(void *, struct msg *);

/* These answer what waits: when the token is replaced, or the engine stops. */
void api_dismiss_users(void);
void api_fail_all(void);

#endif
