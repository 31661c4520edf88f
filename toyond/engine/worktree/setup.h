/* Running a worktree's setup commands, trusted or guarded. */

#ifndef ENGINE_SETUP_H
#define ENGINE_SETUP_H

#include "toyond/engine/task.h"

struct setup {
	/* Stored. */
	bool due;      /* or under way */
	size_t done;   /* commands, which a restart does not repeat */
	bool touched;  /* an agent may have changed the scripts */
	bool guarded;  /* if due, it runs in the work sandbox */
	char *failure; /* of the last one, or NULL */

	uint32_t task;	 /* that runs it */
	unsigned losses; /* of toyon-sandboxd, during this one */
};

/* Its part of the worktree's record.  The first is false if that is damaged. */
bool setup_load(struct setup *, json_t *);
json_t *setup_to_record(const struct setup *);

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
 * A step, before anything runs behind the agent's walls: waits for a trusted
 * setup that has begun.  From then on the main checkout and the registry tokens
 * are kept from setup, unless the user trusts it.
 */
step_fn setup_give_way;

/*
 * A step: waits for the worktree's files, for the answer to the project's first
 * settings card, and for setup, however that ends.
 */
step_fn setup_await;

/*
 * A step, before the user's command: waits for a setup that is under way, or
 * says that none has succeeded.  The flag "now" skips both.
 */
step_fn setup_precede;

/*
 * Steps that give a worktree the untracked files that it lacks: those that were
 * approved, and after OFFER the dependencies.  A failure is left in error.
 */
step_fn setup_copy, setup_copied;

/*
 * After the job that ran a command: NULL if it passed, or else how it failed,
 * for the caller to free.  what is "setup" or "teardown".
 */
char *setup_describe_failure(const struct task *, const char *what,
    const char *command);

#endif
