/* Starting a worktree's agent for its chat, and ending it. */

#ifndef ENGINE_AGENT_H
#define ENGINE_AGENT_H

#include "toyond/agents/catalog.h"
#include "toyond/engine/chat/mcp.h"

struct agent_run {
	struct task *starting;
	struct chan *door; /* the agent lives while this is open */
	struct msg files; /* MSG_AGENT_STARTED, held until the streams are in */
	uint32_t streams;
	struct bearer bearer;
	unsigned sweeps; /* sandboxes of earlier runs that are still ending */

	/* Fixed when it starts. */
	struct launch launch;
	bool custom, no_login;
};

/* The chat hears MSG_AGENT_ENDED once for each start. */
void agent_start(struct worktree *);

/* Ends it, as no failure, unless there is none. */
void agent_end(struct worktree *, const char *why);

/*
 * The same, but the chat starts another, says why, and goes on with its turn.
 */
void agent_replace(struct worktree *, const char *why);

/* A step: waits until all that an ended agent had started has ended too. */
step_fn agent_await_swept;

/* Ends this agent in each worktree where it is not in a turn. */
void agent_end_idle(const char *id, const char *why);

/* Ends or replaces it, if the managed policy would not let it start so now. */
void agent_comply(struct worktree *);

/* Or starting. */
bool agent_running(const struct worktree *);

/*
 * Steps, after SURVEY, for the worktree's agent or else the argument's.  The
 * first fails unless it may run.  The second installs it if need be.
 */
step_fn agent_require;
step_fn agent_install;

/* A step's call: the job "install" or "prefetch". */
enum step agent_run_installer(struct task *, const struct agent *,
    const char *job);

/* A step: opens a DOOR_RUN with the agent's walls and its environment. */
step_fn agent_open_door;

#endif
