/* Making the outer half of an allowed connection. */

#ifndef EGRESS_DIAL_H
#define EGRESS_DIAL_H

#include "toyond/egress/grant.h"

/* Where a worktree asked to go, and on what grounds it may. */
struct target {
	char *host; /* clean */
	unsigned port;
	struct in6_addr address; /* as it was asked for, inside */
	enum grant grant;
};

struct dial_result {
	int sock;	 /* the caller's now, or -1 */
	bool refused;	 /* by a rule, rather than by the network */
	const char *why; /* a clause for the user, if there is no socket */
};

struct dial;

/*
 * The target must last.  Calls done once, from the loop, and done must free the
 * dial, which ends the life of the result.
 */
struct dial *dial_start(const struct target *,
    void (*done)(void *arg, const struct dial_result *), void *arg);

/* Gives up, if it has not ended.  Frees *dial unless NULL, and sets it so. */
void dial_free(struct dial **);

#endif
