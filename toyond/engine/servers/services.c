/* Asking the worker of a worktree's work sandbox. */

#include "lib/fd.h"
#include "lib/loop.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

#define UNUSED_MS 60000

static bool
handle_answer(void *arg, struct msg *m)
{
	struct services *s = &((struct worktree *)arg)->services;

	loop_after(s->unused, UNUSED_MS);
	return task_answer(&s->chan, m);
}

static bool
handle_shells(void *arg, struct msg *m)
{
	struct worktree *w = arg;
	uint32_t shells = msg_get_u32(m);

	if (shells < w->services.shells)
		events_stale("terminals", w);
	w->services.shells = shells;
	loop_after(w->services.unused, UNUSED_MS);
	return msg_end(m);
}

static const struct msg_rule from_worker[] = {
	{ MSG_SHELLS, MSG_NO_FD, handle_shells },
	{ MSG_DONE, MSG_MAY_HAVE_FD, handle_answer },
	{ MSG_FAILED, MSG_NO_FD, handle_answer },
	{ MSG_NONE },
};

void
services_hang_up(struct worktree *w)
{
	chan_free(&w->services.chan);
	loop_free(&w->services.unused);
	w->services.shells = 0;
	task_peer_lost(&w->services.chan, "the sandbox has stopped");
}

static void
closed(void *arg)
{
	services_hang_up(arg);
}

static void
on_unused(int fd, short what, void *arg)
{
	struct worktree *w = arg;

	if (w->services.shells == 0 && !task_calls(&w->services.chan))
		services_hang_up(w);
}

enum step
services_knock(struct task *t)
{
	if (t->worktree->services.chan != NULL)
		return STEP_NEXT;
	return sandboxd_open(t, SANDBOX_WORK, DOOR_SERVICES,
	    &(struct strv){ 0 });
}

/* Another task's door may have come first. */
enum step
services_enter(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w->services.chan == NULL) {
		w->services.chan = chan_new(t->door, "a worker", from_worker,
		    closed, w);
		w->services.unused = loop_timer(on_unused, w);
		t->door = -1;
	}
	fd_close(&t->door);
	return STEP_NEXT;
}

enum step
services_call(struct task *t, struct msg *m)
{
	return task_call(t, &t->worktree->services.chan, m);
}
