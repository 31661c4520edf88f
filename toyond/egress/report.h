/* Telling of a worktree's connections that were not made, within bounds. */

#ifndef EGRESS_REPORT_H
#define EGRESS_REPORT_H

#include <stdint.h>

#include "lib/msg.h"

#define REPORTS_PER_SECOND 32

/* What has been told of one worktree lately.  Zero all but the id to begin. */
struct reports {
	const char *worktree;
	struct {
		char *host;
		unsigned port;
		uint64_t quiet_until;
	} recent[REPORTS_PER_SECOND];
	uint64_t log_quiet_until;
};

/* Takes the socket to the engine, in place of any earlier one. */
void report_connect(int sock);

/* Tells the engine, at most once a second for each host and port. */
void report_refusal(
    struct reports *, const char *host, unsigned port, const char *why);

/* Logs that an allowed host was out of reach, at most once a second. */
void report_failure(
    struct reports *, const char *host, unsigned port, const char *why);

/* Forgets what has been told, and frees it. */
void report_forget(struct reports *);

#endif
