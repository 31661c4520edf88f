/* Asking the worker of a worktree's work sandbox, through a DOOR_SERVICES. */

#ifndef ENGINE_SERVICES_H
#define ENGINE_SERVICES_H

#include "toyond/engine/task.h"

/*
 * The door is kept between calls, but not for long: it keeps the sandbox up.
 * So does a shell, and the door stays to hear of its exit.
 */
struct services {
	struct chan *chan;
	struct event *unused;
	uint32_t shells;
};

step_fn services_knock, services_enter;

/* Steps that must come just before a step that calls. */
#define SERVICES services_knock, services_enter

/* task_call, to that worker. */
enum step services_call(struct task *, struct msg *);

/* Closes the door, which fails the calls that are under way. */
void services_hang_up(struct worktree *);

#endif
