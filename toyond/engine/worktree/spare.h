/* Each project's spare: a worktree that is checked out ahead of need. */

#ifndef ENGINE_SPARE_H
#define ENGINE_SPARE_H

#include "toyond/engine/task.h"

struct spare {
	/* Stored before its folder is made, so that none is lost; or NULL. */
	char *id;

	struct strv dependencies; /* the main checkout's, as last seen */
	int64_t wanted;		  /* since when, or 0 */
	bool making;

	/* It was made in another TOYON_HOME, which may yet use its id. */
	bool inherited;
};

/*
 * A step, after OFFER: has the spare of the task's project made or brought up
 * to date, once no worktree has been made for a moment.
 */
step_fn spare_want;

/* A step: a spare that is being made is doing the very work that is needed. */
step_fn spare_await;

/* A step, after that one: removes the spare. */
step_fn spare_drop;

/* The id for the project's next worktree.  The caller frees. */
char *spare_take(struct project *);

#endif
