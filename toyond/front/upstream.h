/*
 * Connections to dev servers.  The front cannot connect, so it asks the engine,
 * which starts the server if need be and has the sandbox's worker connect.
 */

#ifndef FRONT_UPSTREAM_H
#define FRONT_UPSTREAM_H

#include <stdbool.h>

#include "lib/ipc/proto.h"

struct upstream_answer {
	enum preview_state state;
	int sock;	  /* if it is up: the caller's now, and not blocking */
	unsigned port;	  /* that the server has in its own network */
	const char *text; /* if it is not: why, for the user */
	bool by_number;	  /* it is to be called PREVIEW_BY_NUMBER */
};

typedef void upstream_fn(void *arg, const struct upstream_answer *);

struct upstream;

/*
 * Asks on behalf of a client in that worktree, or on the machine if it is NULL.
 * A port other than 0 stands for whichever of its servers listens there.
 * A hasty client would rather hear that the server is starting than wait for
 * it.  Returns NULL if the engine is away.  Otherwise done is called once, from
 * the loop, and must call upstream_forget.
 */
struct upstream *upstream_ask(const char *name, unsigned port,
    const char *worktree, bool hasty, upstream_fn *done, void *arg);

/* Gives up, if there is no answer yet.  Leaves NULL, which it also takes. */
void upstream_forget(struct upstream **);

#endif
