/*
 * The streams of one WebSocket.  Each is a request to the engine, which gives a
 * descriptor to read: a socket, or a file and then word of how far it has
 * grown. Nothing is read before the tab can take it.
 */

#ifndef FRONT_STREAM_H
#define FRONT_STREAM_H

#include <sys/queue.h>

#include "lib/ipc/msg.h"
#include "toyond/front/frames.h"

struct streams {
	struct frames *frames; /* the caller's, made with streams_handler */
	const char *token;

	/* Called when streams_pass_one may have something to do. */
	void (*stirred)(void *arg);
	void *arg;

	TAILQ_HEAD(, stream) ready;
	size_t count;
	size_t typed; /* bytes from the tab that no stream has taken yet */
};

/* Its arg is a struct streams. */
extern const struct frames_handler streams_handler;

/* The streams must not move, and the token must outlast them. */
void streams_init(struct streams *, const char *token, void (*stirred)(void *),
    void *arg);
void streams_free(struct streams *);

/* Sends a piece of the stream whose turn it is.  False if none has any. */
bool streams_pass_one(struct streams *);

/* From the engine: MSG_STREAM_BEGUN, and MSG_STREAM_GREW. */
bool stream_handle_begun(void *arg, struct msg *);
bool stream_handle_grew(void *arg, struct msg *);

/* The engine's reply, which is its last word.  The id may be no stream's. */
void stream_settle(uint32_t id, unsigned status, const char *body);

#endif
