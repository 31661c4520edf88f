/* A worktree's allowed connections, from the dial to the last byte. */

#ifndef EGRESS_CONNECTION_H
#define EGRESS_CONNECTION_H

#include <sys/queue.h>

#include "toyond/egress/dial.h"
#include "toyond/egress/notice.h"

/* Zero all but the notices to begin. */
struct connections {
	struct notices *notices;
	LIST_HEAD(, connection) list;
	size_t count;
};

/* Takes all the descriptors that the system will give, before confinement. */
void connections_init(void);

/* Whether this worktree, or all together, have as many as they may. */
bool connections_full(const struct connections *);

/* Takes the inner socket and the target's host. */
void connections_add(struct connections *, int sock, const struct target *);

/* Resets those that these rules would not have allowed on the same grounds. */
void connections_cut(struct connections *, const struct strv *rules);

#endif
