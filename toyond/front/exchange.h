/*
 * The requests of one connection, each in its turn: gated, passed to its route,
 * and answered.  The relay tells it when to move, and waits for what it needs.
 */

#ifndef FRONT_EXCHANGE_H
#define FRONT_EXCHANGE_H

#include <time.h>

#include "toyond/front/flow.h"
#include "toyond/front/gate.h"
#include "toyond/front/rewrite.h"

enum phase {
	AWAITING, /* a request's head */
	DIALLING, /* a dev server */
	EXCHANGING,
	UPGRADING, /* what was read beyond the two heads is being passed on */
	TUNNELLING,
	CLOSING,
	FINISHED
};

struct side {
	int sock;
	struct event *readable, *writable;
};

struct exchange {
	const struct gate_config *config;
	char *worktree; /* that the client is in, or NULL */

	/* Called when it can move for a reason that no socket shows. */
	void (*changed)(void *arg);
	void *arg;

	enum phase phase;
	unsigned answered; /* requests so far */
	struct side client, server;
	struct flow request, response;
	bool deaf;	/* the server takes no more of the request */
	bool answering; /* so it is too late for a refusal */
	bool last;	/* the connection ends with this answer */

	struct verdict route; /* that the server is for */
	struct upstream *upstream;
	struct rewrite rewrite;
	time_t connected;
	bool repeatable; /* the request, should an old connection prove dead */
	struct pump *tunnel;
};

/* Takes the socket.  It must not move, and the caller sets changed. */
void exchange_init(struct exchange *, int sock, const struct gate_config *,
    const char *worktree);
void exchange_free(struct exchange *);

/* Does all that can be done with what its flows have read. */
void exchange_advance(struct exchange *);

/* Answers with an error, unless too late, and closes.  why is a constant. */
void exchange_refuse(struct exchange *, unsigned status, const char *why);

/* Between its two files.  The first acts on a head that has been read. */
void exchange_route(struct exchange *);
void exchange_dial(struct exchange *);
void exchange_drop_server(struct exchange *);

#endif
