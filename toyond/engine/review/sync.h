/* When to exchange refs between a worktree and the user's repository. */

#ifndef ENGINE_SYNC_H
#define ENGINE_SYNC_H

#include "toyond/engine/task.h"

struct sync {
	struct event *timer;
	bool running;
	bool again;
	bool turn_unsynced; /* an ended turn's commits may not be out */
	bool covers_turn;   /* the exchange that is running began after it */
	char *said;	    /* the last failure that the chat was told of */
	unsigned notes;	    /* since the last message */
};

/* Has it done shortly, once for any number of calls. */
void sync_soon(struct worktree *);

/* The same at the end of a turn, which those who wait for the turn wait for. */
void sync_after_turn(struct worktree *);

step_fn sync_now, sync_if_stale, sync_report;

/*
 * Steps that do it and wait; the second lot, if the sandboxd_open just before
 * called for it.  A failure goes in the chat, and the task goes on: it may be
 * the very command that mends things.
 */
#define SYNC sync_now, sync_report
#define SYNC_IF_STALE sync_if_stale, sync_report

void sync_forget(struct worktree *);

#endif
