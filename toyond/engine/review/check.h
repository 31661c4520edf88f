/* The project's check: when it runs, and how it last went. */

#ifndef ENGINE_CHECK_H
#define ENGINE_CHECK_H

#include "toyond/engine/task.h"

struct check {
	/* Stored.  The strings are NULL until a check has run. */
	char *command;
	char *commit; /* of the work that was checked, and its tree */
	char *tree;
	char *output; /* the end of it */
	int code;
	bool landing; /* it ran on the work joined with the base */
	int64_t time;

	unsigned due;	 /* turns that have ended, and await theirs */
	uint32_t runner; /* the task that runs it now, or 0 */
};

/* For the worktree's record; NULL if there is nothing to store. */
void check_load(struct check *, json_t *);
json_t *check_to_record(const struct check *);

/* As the API shows it in a worktree: null, or how it went, less the output. */
json_t *check_to_json(const struct check *);

/*
 * Runs it unless the files are as they were last time.  The turn is one whose
 * end is about to be measured, or 0.
 */
void check_after_turn(struct worktree *, uint32_t turn);

/* A step: stops one that runs, and a landing that has not passed its own. */
step_fn check_cancel;

/* Whether one runs or is due. */
bool check_pending(const struct check *);

/*
 * Stores an outcome and writes its row.  The task's results, from first on, are
 * the work's commit and tree, the exit code and the output.
 */
void check_record(struct task *, size_t first, const char *command,
    bool landing);

void check_forget(struct check *);

#endif
