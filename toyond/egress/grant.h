/* What a worktree's rules allow.  Rules and hosts must be clean. */

#ifndef EGRESS_GRANT_H
#define EGRESS_GRANT_H

#include <netinet/in.h>

#include "lib/strv.h"

/* From the weakest to the strongest. */
enum grant {
	GRANT_NONE,
	GRANT_WILDCARD, /* public addresses only */
	GRANT_EXACT	/* wherever the machine's resolver says */
};

/* The strongest that any of the rules gives, on this port or on some port. */
enum grant grant_find(const struct strv *rules, const char *host,
    unsigned port);
enum grant grant_find_any_port(const struct strv *rules, const char *host);

/* Whether Toyon listens on this port of loopback. */
bool grant_is_own_port(unsigned port);

/*
 * Why a grant does not reach this address and port, as a constant clause for
 * the user, or NULL if it does.  Own says that the address is the machine's.
 */
const char *grant_bars(enum grant, const struct in6_addr *, unsigned port,
    bool own);

/* The same for a name, before it is looked up. */
const char *grant_bars_name(enum grant);

/*
 * The same for a name that only an upstream proxy can look up, and which
 * could therefore be the machine's.
 */
const char *grant_bars_unseen(enum grant, const char *name, unsigned port);

#endif
