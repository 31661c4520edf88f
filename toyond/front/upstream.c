/* Connections to dev servers, by way of the engine. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/ipc/chan.h"
#include "lib/xmalloc.h"
#include "toyond/front/engine.h"
#include "toyond/front/upstream.h"

struct upstream {
	TAILQ_ENTRY(upstream) entry;
	uint32_t id; /* 0 once it is answered */
	upstream_fn *done;
	void *arg;
};

static TAILQ_HEAD(, upstream) waiting = TAILQ_HEAD_INITIALIZER(waiting);
static struct chan *engine;

static void
answer(struct upstream *u, const struct upstream_answer *a)
{
	u->id = 0;
	u->done(u->arg, a);
}

static bool
handle_preview(void *arg, struct msg *m)
{
	struct upstream_answer a = { msg_get_below(m, PREVIEW_STATES), m->fd };
	struct upstream *u;

	a.port = msg_get_below(m, 65536);
	a.text = msg_get_str(m);
	a.by_number = strcmp(a.text, PREVIEW_BY_NUMBER) == 0;
	if (!msg_end(m) || (a.state == PREVIEW_UP) != (a.sock != -1))
		return false;

	TAILQ_FOREACH(u, &waiting, entry)
		if (u->id == m->id) {
			msg_take_fd(m);
			answer(u, &a);
			break;
		}
	return true;
}

static const struct msg_rule from_engine[] = {
	{ MSG_PREVIEW, MSG_MAY_HAVE_FD, handle_preview },
	{ MSG_NONE },
};

static void
engine_closed(void *arg)
{
	static const struct upstream_answer restarting = { PREVIEW_STARTING, -1,
		0, "Toyon is restarting." };

	chan_free(&engine);
	while (!TAILQ_EMPTY(&waiting))
		answer(TAILQ_FIRST(&waiting), &restarting);
}

/* Nothing on this channel needs the token, and so it can ask for little. */
static bool
open_channel(void)
{
	struct msg m = msg_new(MSG_PREVIEWS, 0);
	int pair[2];

	if (fd_socketpair(pair) == -1)
		return false;
	m.fd = pair[1];
	engine = chan_new(pair[0], "the engine", from_engine, engine_closed,
	    NULL);
	engine_tell(&m);
	return true;
}

struct upstream *
upstream_ask(const char *name, unsigned port, const char *worktree, bool hasty,
    upstream_fn *done, void *arg)
{
	static uint32_t last_id;
	struct upstream *u;
	struct msg m;

	if (engine == NULL ? !open_channel() : chan_queued(engine) > MB)
		return NULL;

	u = xcalloc(1, sizeof(*u));
	u->id = last_id = last_id % UINT32_MAX + 1;
	u->done = done;
	u->arg = arg;
	TAILQ_INSERT_TAIL(&waiting, u, entry);

	m = msg_new(MSG_PREVIEW_ASK, u->id);
	msg_put_str(&m, name);
	msg_put_str(&m, worktree);
	msg_put_bool(&m, hasty);
	msg_put_u32(&m, port);
	chan_send(engine, &m);
	return u;
}

void
upstream_forget(struct upstream **u)
{
	if (*u == NULL)
		return;
	if ((*u)->id != 0)
		chan_send_empty(engine, MSG_ABANDON, (*u)->id);
	TAILQ_REMOVE(&waiting, *u, entry);
	free(*u);
	*u = NULL;
}
