/* The connections that wait, in a worktree's network, to be judged. */

#ifndef EGRESS_QUEUE_H
#define EGRESS_QUEUE_H

#include <netinet/in.h>

#include <stdbool.h>

typedef bool queue_judge(void *arg, const struct in6_addr *to, unsigned port);

/*
 * Takes one from a NET_PART_QUEUE, and lets it through to the listener or
 * refuses it, as the judge says.  Returns false if none was waiting.
 */
bool queue_serve(int sock, queue_judge *, void *arg);

#endif
