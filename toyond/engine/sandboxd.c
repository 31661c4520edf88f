/* Asking toyon-sandboxd. */

#include <errno.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/text.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

static struct chan *sandboxd;

static bool
handle_answer(void *arg, struct msg *m)
{
	return task_answer(&sandboxd, m);
}

/* A request that crossed the news of its sleep will wake it again. */
static bool
is_being_woken(const struct worktree *w)
{
	const struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->worktree == w && t->calling && t->waits_for == &sandboxd)
			return true;
	return false;
}

static bool
handle_news(void *arg, struct msg *m)
{
	struct worktree *w = worktree_by_id(msg_get_id(m));

	if (!msg_end(m))
		return false;

	if (w != NULL && m->type == MSG_ASLEEP) {
		w->awake = w->awake && is_being_woken(w);
		events_stale("terminals", w);
	} else if (w != NULL)
		sync_soon(w);
	return true;
}

static const struct msg_rule from_sandboxd[] = {
	{ MSG_PROGRESS, MSG_NO_FD, handle_answer },
	{ MSG_DONE, MSG_MAY_HAVE_FD, handle_answer },
	{ MSG_FAILED, MSG_NO_FD, handle_answer },
	{ MSG_ASLEEP, MSG_NO_FD, handle_news },
	{ MSG_REFS_MOVED, MSG_NO_FD, handle_news },
	{ MSG_NONE },
};

static void
closed(void *arg)
{
	struct worktree *w;

	chan_free(&sandboxd);
	task_peer_lost(&sandboxd, SANDBOXD_LOST);
	TAILQ_FOREACH(w, &worktrees, entry)
		w->awake = false;
}

void
sandboxd_meet(int sock)
{
	static bool met;

	/* The jobs of the last one were cut short. */
	if (met)
		sweep_soon();
	met = true;

	closed(NULL);
	sandboxd = chan_new(sock, "toyon-sandboxd", from_sandboxd, closed,
	    NULL);
	task_wake(&sandboxd);
}

static enum step
call_job(struct task *t, struct msg *m, const char *job,
    const char *const *args)
{
	msg_put_str(m, job);
	msg_put_list(m, args);
	return task_call(t, &sandboxd, m);
}

enum step
sandboxd_job(struct task *t, const char *job, const char *const *args)
{
	struct msg m = msg_new(MSG_JOB, 0);

	walls_put_spec(&m, t->worktree);
	return call_job(t, &m, job, args);
}

enum step
sandboxd_job_for(struct task *t, const struct spec *spec, const char *job,
    const char *const *args)
{
	struct msg m = msg_new(MSG_JOB, 0);

	spec_put(&m, spec);
	return call_job(t, &m, job, args);
}

enum step
sandboxd_errand(struct task *t, const char *job, const char *const *args)
{
	return sandboxd_job_for(t, &(struct spec){ .id = "errand" }, job, args);
}

void
sandboxd_end_job(uint32_t task)
{
	chan_send_empty(sandboxd, MSG_JOB_END, task);
}

static enum step
call_open(struct task *t, struct msg *m, enum sandbox_kind sandbox,
    enum door_kind door, const struct strv *env)
{
	int pair[2];

	if (fd_socketpair(pair) == -1) {
		task_fail(t, 503, "cannot make a socket: %s", strerror(errno));
		msg_free(m);
		return STEP_END;
	}

	fd_close(&t->door);
	t->door = pair[0];
	m->fd = pair[1];
	msg_put_u32(m, sandbox);
	msg_put_u32(m, door);
	msg_put_strv(m, env);
	return task_call(t, &sandboxd, m);
}

enum step
sandboxd_open(struct task *t, enum sandbox_kind sandbox, enum door_kind door,
    const struct strv *env)
{
	struct msg m = msg_new(MSG_SANDBOX_OPEN, 0);

	walls_put_spec(&m, t->worktree);
	t->worktree->awake = true;
	return call_open(t, &m, sandbox, door, env);
}

enum step
sandboxd_open_for(struct task *t, const struct spec *spec,
    enum sandbox_kind sandbox, enum door_kind door, const struct strv *env)
{
	struct msg m = msg_new(MSG_SANDBOX_OPEN, 0);

	spec_put(&m, spec);
	return call_open(t, &m, sandbox, door, env);
}

enum step
sandboxd_update(struct task *t, const struct worktree *w)
{
	struct msg m = msg_new(MSG_SANDBOX_UPDATE, 0);

	walls_put_spec(&m, w);
	return task_call(t, &sandboxd, &m);
}

enum step
sandboxd_stop(struct task *t, const struct worktree *w)
{
	struct msg m = msg_new(MSG_SANDBOX_STOP, 0);

	msg_put_str(&m, w->id);
	return task_call(t, &sandboxd, &m);
}

enum step
sandboxd_sweep(struct task *t)
{
	struct msg m = msg_new(MSG_SANDBOX_SWEEP, 0);

	msg_put_str(&m, t->worktree->id);
	return task_call(t, &sandboxd, &m);
}

bool
sandboxd_job_died(const char *error)
{
	return text_starts(error + strcspn(error, " "), PROTO_JOB_DIED) ||
	    text_starts(error, SANDBOXD_LOST);
}
