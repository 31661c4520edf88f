/*
 * The language of a tab's WebSocket, from bytes to bytes: numbered streams in
 * frames.  Nothing here touches a descriptor, so a fuzzer can drive all of it.
 */

#ifndef FRONT_FRAMES_H
#define FRONT_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/buf.h"

#define FRAMES_MESSAGE_MAX (1 * MB)

/* Reasons for the end, as RFC 6455 and its registry number them. */
enum frames_end {
	FRAMES_GOING_AWAY = 1001,
	FRAMES_MALFORMED = 1008,
	FRAMES_RESTARTING = 1012
};

/* What the client asks.  arguments is a JSON object.  All are only lent. */
struct frames_handler {
	void (*open)(void *arg, uint32_t stream, const char *path,
	    const char *arguments);
	void (*close)(void *arg, uint32_t stream);
	void (*bytes)(void *arg, uint32_t stream, const void *, size_t);
};

struct frames;

/* Whatever is to go to the client is added to out, which the caller keeps. */
struct frames *frames_new(const struct frames_handler *, void *arg,
    struct buf *out);
void frames_free(struct frames *);

/* Takes what the client sent, in pieces of any size. */
void frames_feed(struct frames *, const void *, size_t len);

/* Each does nothing once the conversation is over.  error may be NULL. */
void frames_send(struct frames *, uint32_t stream, const void *, size_t len);
void frames_send_closed(struct frames *, uint32_t stream, const char *error);
void frames_end(struct frames *, enum frames_end, const char *why);

/* Whether one side has said goodbye, so that out holds the last to be sent. */
bool frames_are_over(const struct frames *);

/* The answer to a Sec-WebSocket-Key, or NULL if it is none.  Caller frees. */
char *frames_accept(const char *key);

#endif
