/* What no rule may open, as the engine last told it. */

#ifndef EGRESS_LIMITS_H
#define EGRESS_LIMITS_H

#include "lib/ipc/msg.h"
#include "toyond/egress/grant.h"

/* Takes MSG_NET_LIMITS. */
bool limits_set(struct msg *);

/* Whether port 80 of loopback is, or is about to be, Toyon's. */
bool limits_hold_port_80(void);

/* What the managed policy leaves of the grant that a worktree's rules give. */
enum grant limits_grant(const char *worktree, const struct strv *rules,
    const char *host, unsigned port);

/*
 * NULL if that policy lets a rule open it; else a clause that lasts till set.
 */
const char *limits_bar(const char *host, unsigned port);

#endif
