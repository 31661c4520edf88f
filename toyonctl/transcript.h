/*
 * A transcript, for a person to read.  Only labels touch the left margin, so
 * nothing that an agent writes can pass for a row of Toyon's.
 */

#ifndef TOYONCTL_TRANSCRIPT_H
#define TOYONCTL_TRANSCRIPT_H

#include "lib/json.h"

struct transcript {
	const char *worktree; /* its id */
	const char *folder;

	/* The rest starts as zero. */
	const struct voice *speaking; /* whose pieces are being joined */
	bool in_line;
	bool gap_due;
	struct strv running; /* ids of the unfinished tool calls shown */
	char *last_tool;
};

/* Prints an event.  Passes over NULL, and types that it does not know. */
void transcript_show(struct transcript *, const json_t *event);

/* Ends the last line, and frees what was kept. */
void transcript_end(struct transcript *);

#endif
