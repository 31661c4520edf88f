/*
 * Egress's service to one worktree's network, which lib/terms/net.h describes.
 */

#ifndef EGRESS_SERVICE_H
#define EGRESS_SERVICE_H

#include "lib/strv.h"
#include "lib/terms/net.h"

/* Takes the descriptor.  A part that it has already begins a new network. */
void service_add_part(const char *worktree, enum net_part, int fd);

/*
 * Puts clean rules in force, and cuts the connections that they do not allow.
 * Returns NULL, or a constant that says why the network cannot be served.
 */
const char *service_set_rules(const char *worktree, const struct strv *rules);

/* Cuts the connections that the limits no longer allow. */
void service_apply_limits(void);

void service_drop(const char *worktree);
void service_drop_all(void);

#endif
