/* A worktree's setup and teardown commands. */

#ifndef ENGINE_SETUP_H
#define ENGINE_SETUP_H

#include "toyond/engine/task.h"

struct setup {
	/* Stored. */
	bool due;      /* or under way */
	size_t done;   /* commands, which a restart does not repeat */
	bool touched;  /* an agent may have changed the scripts */
	bool guarded;  /* the latest runs in the work sandbox */
	char *failure; /* of the last one, or NULL */

	uint32_t task;	 /* that runs it */
	unsigned losses; /* of toyon-sandboxd, during this one */
};

/* For the worktree's record.  There is nothing to store unless it is due. */
void setup_load(struct setup *, const json_t *, const char *failure);
json_t *setup_to_json(const struct setup *);

/* Makes it due if there is anything to do or to wait for.  The caller saves. */
void setup_plan(struct worktree *);

/*
 * Runs it again if it is the guess, which only installs, and returns whether it
 * does.  One that the user wrote may not bear repeating.  Nobody asked for the
 * worktree's install scripts to run, so they get no more than an agent has.
 */
bool setup_refresh(struct worktree *);

/* If it is due, sets it going, with nobody waiting.  The second is a step. */
void setup_resume(struct worktree *);
step_fn setup_begin;

/*
 * A step, before an agent starts: waits for setup.  From then on the main
 * checkout and the registry tokens are kept from it, unless the user trusts it.
 */
step_fn setup_give_way;

/*
 * A step: waits for the worktree's files, for the answer to the project's first
 * settings card, and for setup, however that ends.
 */
step_fn setup_await;

/*
 * Steps that give a worktree the untracked files that it lacks: those that were
 * approved, and after OFFER the dependencies.  A failure is left in error.
 */
step_fn setup_copy, setup_copied;

/*
 * A step, for a worktree that is going for certain: runs the teardown.  What
 * fails is told, and stops nothing.
 */
step_fn teardown_run;

/* Whether that step has anything to run. */
bool teardown_needed(const struct worktree *);

#endif
