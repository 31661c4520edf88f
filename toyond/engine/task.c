/* Running tasks, step by step. */

#include <stdlib.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/task.h"
#include "toyond/engine/worktree/unfinished.h"

struct task_list tasks = TAILQ_HEAD_INITIALIZER(tasks);

static void
run(int fd, short what, void *arg)
{
	struct task *t = arg;
	enum step next = STEP_NEXT;

	if (!t->reads_only)
		events_look();
	while (next == STEP_NEXT && *t->step != NULL)
		next = (*t->step++)(t);
	if (next != STEP_WAIT)
		task_free(t);
}

static void
resume(struct task *t)
{
	t->waits_for = NULL;
	t->calling = t->tolerant = false;
	event_active(t->wakeup, EV_TIMEOUT, 0);
}

struct task *
task_new(step_fn *const *steps, const struct listener *listener)
{
	static const struct listener nobody;
	static uint32_t serial;
	struct task *t = xcalloc(1, sizeof(*t));

	t->id = serial = serial % UINT32_MAX + 1;
	t->step = steps;
	t->listener = listener != NULL ? listener : &nobody;
	t->args = json_object();
	t->fd = t->door = -1;
	t->wakeup = loop_timer(run, t);
	TAILQ_INSERT_TAIL(&tasks, t, entry);
	resume(t);
	return t;
}

static void
forget_answer(struct task *t)
{
	strv_free(&t->results);
	fd_close(&t->fd);
	xstrset(&t->error, NULL);
}

void
task_free(struct task *t)
{
	TAILQ_REMOVE(&tasks, t, entry);
	task_wake(t);
	unfinished_task_ended(t);
	if (t->listener->ended != NULL)
		t->listener->ended(t);

	forget_answer(t);
	fd_close(&t->door);
	json_decref(t->args);
	loop_free(&t->wakeup);
	free(t);
}

enum step
task_fail_with(struct task *t, unsigned status, char *why)
{
	if (t->listener->failed != NULL)
		t->listener->failed(t, status, why);
	free(why);
	return STEP_END;
}

enum step
task_fail(struct task *t, unsigned status, const char *format, ...)
{
	char *why;

	XFORMAT(&why, format);
	return task_fail_with(t, status, why);
}

enum step
task_wait(struct task *t, const void *what)
{
	t->step--;
	t->waits_for = what;
	return STEP_WAIT;
}

void
task_wake(const void *what)
{
	struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->waits_for == what && !t->calling)
			resume(t);
}

enum step
task_continue(struct task *t, step_fn *const *steps)
{
	t->step = steps;
	return STEP_NEXT;
}

enum step
task_pause(struct task *t, unsigned milliseconds)
{
	loop_after(t->wakeup, milliseconds);
	return STEP_WAIT;
}

void
task_tolerate(struct task *t)
{
	t->tolerant = true;
}

enum step
task_once_more(struct task *t)
{
	if ((t->repeated = t->error != NULL && !t->repeated))
		t->step -= 2;
	return STEP_NEXT;
}

void
task_repeat(struct task *t)
{
	t->step--;
}

enum step
task_call(struct task *t, struct chan *const *peer, struct msg *m)
{
	if (m->body.len > MSG_MAX) {
		msg_free(m);
		return task_fail(t, 413, "the request is over %zu MB",
		    MSG_MAX / MB);
	}
	if (*peer == NULL) {
		msg_free(m);
		return task_wait(t, peer);
	}

	m->id = t->id;
	chan_send(*peer, m);
	t->waits_for = peer;
	t->calling = true;
	return STEP_WAIT;
}

const char *
task_result(const struct task *t, size_t index)
{
	return index < t->results.n ? t->results.v[index] : "";
}

json_t *
task_results_from(const struct task *t, size_t first)
{
	json_t *list = json_array();

	for (size_t i = first; i < t->results.n; i++)
		json_array_append_new(list, json_text(task_result(t, i)));
	return list;
}

struct task *
task_by_id(uint32_t id)
{
	struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->id == id)
			break;
	return t;
}

bool
task_exists(uint32_t id)
{
	return task_by_id(id) != NULL;
}

void
task_progress(struct task *t, const char *line)
{
	if (t->listener->progress != NULL)
		t->listener->progress(t, line);
}

static enum step
fail_with_error(struct task *t)
{
	return task_fail(t, 409, "%s", t->error);
}

/* The task ends from the loop, so that a caller's walk of the list is safe. */
static void
call_failed(struct task *t, const char *why)
{
	static step_fn *const failing[] = { fail_with_error, NULL };

	forget_answer(t);
	t->error = xstrdup(why);
	if (!t->tolerant)
		t->step = failing;
	resume(t);
}

static bool
take_results(struct task *t, struct msg *m)
{
	struct strv results = { 0 };

	msg_get_strv(m, &results);
	if (t == NULL || !msg_end(m)) {
		strv_free(&results);
		return msg_end(m);
	}

	forget_answer(t);
	t->results = results;
	t->fd = msg_take_fd(m);
	resume(t);
	return true;
}

bool
task_answer(struct chan *const *peer, struct msg *m)
{
	const char *text;
	struct task *t;

	/* None is found if the task has ended meanwhile, which is no fault. */
	TAILQ_FOREACH(t, &tasks, entry)
		if (t->id == m->id && t->calling && t->waits_for == peer)
			break;
	if (m->type == MSG_DONE)
		return take_results(t, m);

	text = msg_get_str(m);
	if (!msg_end(m))
		return false;

	if (t != NULL && m->type == MSG_PROGRESS)
		task_progress(t, text);
	else if (t != NULL)
		call_failed(t, text);
	return true;
}

bool
task_calls(struct chan *const *peer)
{
	const struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->calling && t->waits_for == peer)
			return true;
	return false;
}

void
task_peer_lost(struct chan *const *peer, const char *why)
{
	struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->calling && t->waits_for == peer)
			call_failed(t, why);
}

void
task_worktree_lost(const struct worktree *w, const struct task *but)
{
	struct task *t;

	TAILQ_FOREACH(t, &tasks, entry) {
		if (t->worktree == w && t != but) {
			t->worktree = NULL;
			t->tolerant = false;
			call_failed(t, "the worktree has been removed");
		}
	}
}
