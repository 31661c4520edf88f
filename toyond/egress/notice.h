/* Telling of a worktree's connections that were not made, within bounds. */

#ifndef EGRESS_NOTICE_H
#define EGRESS_NOTICE_H

#include <stdint.h>

#include "lib/ipc/chan.h"

#define NOTICES_PER_SECOND 32

/* What has been told of one worktree lately.  Zero all but the id to begin. */
struct notices {
	const char *worktree;
	struct {
		char *host;
		unsigned port;
		uint64_t quiet_until;
	} recent[NOTICES_PER_SECOND];
	uint64_t log_quiet_until;
	unsigned logged;
};

/* Takes the socket to the engine, in place of any earlier one. */
void notice_connect(int sock, const struct msg_rule *from_engine);

/* Tells the engine, at most once a second for each host and port. */
void notice_refusal(struct notices *, const char *host, unsigned port,
    const char *why);

/*
 * Logs that an allowed host was out of reach: at most once a second at first,
 * and then once in ten minutes.
 */
void notice_failure(struct notices *, const char *host, unsigned port,
    const char *why);

/* Forgets what has been told, and frees it. */
void notice_forget(struct notices *);

#endif
