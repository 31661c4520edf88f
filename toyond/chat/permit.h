/* The one decision on what an agent asks to do.  It looks at nothing else. */

#ifndef TOYOND_CHAT_PERMIT_H
#define TOYOND_CHAT_PERMIT_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/proto.h"

struct permit_target {
	const char *path;
	bool resolved; /* path has no link in it, and access is known */
	enum access access;
};

struct permit_request {
	const char *title;
	bool writes; /* it is a file tool that edits, deletes or moves */
	const struct permit_target *targets;
	size_t count;
	bool unbounded; /* there are more targets than these */
};

struct permit_verdict {
	bool allowed;

	/* The refusal's row.  target is one of the request's strings. */
	const char *what;
	const char *target;
	const char *reason;
};

struct permit_verdict permit(enum mode, const struct permit_request *);

#endif
