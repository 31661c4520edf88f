/* The one decision on what an agent asks to do.  It looks at nothing else. */

#ifndef TOYOND_CHAT_PERMIT_H
#define TOYOND_CHAT_PERMIT_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/ipc/proto.h"

enum permit_act {
	ACT_OTHER,
	ACT_READ,
	ACT_WRITE, /* a file tool that edits, deletes or moves */
	ACT_COMMAND,
	ACT_PLAN /* it has a plan, and wants to start on it */
};

struct permit_target {
	const char *path;
	bool resolved; /* path has no link in it, and access is known */
	enum access access;
	bool own; /* it is in the agent's own state */
};

struct permit_request {
	enum permit_act act;
	const char *title;
	const char *command; /* for a shell, or NULL */
	const struct permit_target *targets;
	size_t count;
	bool unbounded; /* there is more to it than could be kept */
};

enum permit_outcome {
	PERMIT_REFUSE,
	PERMIT_ASK,
	PERMIT_ALLOW
};

struct permit_verdict {
	enum permit_outcome outcome;

	/* The refusal's row.  target is one of the request's strings. */
	const char *what;
	const char *target;
	const char *reason;
};

struct permit_verdict permit(enum mode, const struct permit_request *);

/* A refusal of the request as a whole. */
struct permit_verdict permit_refuse(const struct permit_request *,
    const char *reason);

#endif
