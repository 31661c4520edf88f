/* Giving the front its connections to dev servers. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/system/platform.h"
#include "lib/terms/host.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/servers/previews.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

/* How long a request is held for a server that is starting. */
#define HASTY_MS 1000
#define PATIENT_MS 60000
#define DETOUR_MS 15000 /* less, as no server may ever have that port */

/* No event tells that a server has begun to listen, so a request looks again.
 */
#define AGAIN_MS 50

#define NO_SUCH                                                         \
	"Its worktree may have been removed; toyonctl show ID gives a " \
	"preview's address."

#define UNSERVED "No server of its worktree listens on that port."

static struct chan *front;

static enum step check_server(struct task *), connect_inside(struct task *),
    hand_over(struct task *);

static step_fn *const attempt[] = { check_server, SERVICES, connect_inside,
	hand_over, NULL };

static void
tell(uint32_t id, enum preview_state state, const char *text)
{
	struct msg m = msg_new(MSG_PREVIEW, id);

	msg_put_u32(&m, state);
	msg_put_u32(&m, 0);
	msg_put_str(&m, text);
	chan_send(front, &m);
}

/* The port that a page has named, or 0. */
static unsigned
detour_of(const struct task *t)
{
	return (unsigned)json_get_integer(t->args, "port");
}

static bool
may_be_the_machines(const struct worktree *w, unsigned port)
{
	struct strv rules = { 0 };
	bool allowed = !PLATFORM_HAS_NAMESPACES;

	walls_rules(w, RULE_HOST, &rules);
	where_add_hosts(w->project, &rules);
	STRV_FOREACH(rule, &rules)
		allowed |= host_rule_covers(rule, "localhost", port);
	strv_free(&rules);
	return allowed;
}

static void
give_up(struct task *t, const char *text)
{
	unsigned port = detour_of(t);

	if (port != 0 && may_be_the_machines(t->worktree, port)) {
		tell(t->request, PREVIEW_UNKNOWN, UNSERVED);
		return;
	}
	if (port != 0 && !api_flag(t, "hasty"))
		refusals_add(t->worktree, "localhost", port,
		    "the preview's page called it, and no server of this "
		    "worktree listens there");
	tell(t->request, PREVIEW_STARTING, port != 0 ? UNSERVED : text);
}

/* The task's mark is when it must answer. */
static enum step
try_again(struct task *t, const char *text)
{
	if ((uint64_t)store_now() >= t->mark) {
		give_up(t, text);
		return STEP_END;
	}
	task_continue(t, attempt);
	return task_pause(t, AGAIN_MS);
}

static enum step
check_server(struct task *t)
{
	const struct worktree *w = t->worktree;
	const struct setting_command *entry = where_entry(w->project,
	    api_text(t, "server"));
	const struct server *s = entry != NULL ? supervisor_find(w, entry) :
						 NULL;

	if (s == NULL || s->state == SERVER_STOPPING)
		tell(t->request, PREVIEW_UNKNOWN,
		    "Its server has been stopped.");
	else if (s->state == SERVER_FAILED)
		tell(t->request, PREVIEW_FAILED, s->failure);
	else if (s->state == SERVER_STARTING)
		return try_again(t,
		    w->setup.due ? "The worktree is being set up." : "");
	else
		return STEP_NEXT;
	return STEP_END;
}

static enum step
connect_inside(struct task *t)
{
	struct msg m = msg_new(MSG_CONNECT, 0);

	msg_put_str(&m, api_text(t, "server"));
	msg_put_u32(&m, detour_of(t));
	task_tolerate(t);
	return services_call(t, &m);
}

/* An app that is run at that address may answer to no other name. */
static bool
goes_by_number(const struct task *t)
{
	const struct setting_command *entry = where_entry(t->worktree->project,
	    api_text(t, "server"));

	return entry != NULL &&
	    strstr(entry->cmd, PREVIEW_BY_NUMBER ":$PORT") != NULL;
}

static enum step
hand_over(struct task *t)
{
	struct msg m;

	if (!loop_can_watch(t->fd))
		return try_again(t,
		    "Its server is running, and does not listen yet.");

	m = msg_new(MSG_PREVIEW, t->request);
	msg_put_u32(&m, PREVIEW_UP);
	msg_put_u32(&m, (uint32_t)strtonum(task_result(t, 0), 1, 65535, NULL));
	msg_put_str(&m, goes_by_number(t) ? PREVIEW_BY_NUMBER : "");
	m.fd = t->fd;
	t->fd = -1;
	chan_send(front, &m);
	return STEP_END;
}

static void
failed(struct task *t, unsigned status, const char *why)
{
	tell(t->request, PREVIEW_FAILED, why);
}

static const struct listener for_front = { .failed = failed };

/* A page that asks whether a port is served stands still until it hears. */
static unsigned
patience(bool hasty, unsigned port)
{
	if (port != 0)
		return hasty ? 0 : DETOUR_MS;
	return hasty ? HASTY_MS : PATIENT_MS;
}

static bool
handle_ask(void *arg, struct msg *m)
{
	const char *name = msg_get_str(m), *inside = msg_get_str(m);
	bool hasty = msg_get_bool(m);
	unsigned port = msg_get_below(m, 65536);
	const struct setting_command *entry;
	struct worktree *w;
	struct task *t;

	if (!msg_end(m))
		return false;

	if ((entry = where_resolve(name, &w)) == NULL ||
	    w->phase > PHASE_READY ||
	    (*inside != '\0' && strcmp(inside, w->id) != 0)) {
		tell(m->id, PREVIEW_UNKNOWN, NO_SUCH);
		return true;
	}

	supervisor_look(w);
	remote_touch(w);
	t = task_new(attempt, &for_front);
	t->worktree = w;
	t->request = m->id;
	t->mark = (uint64_t)store_now() + patience(hasty, port);
	json_object_set_new(t->args, "port", json_integer(port));
	json_object_set_new(t->args, "hasty", json_boolean(hasty));
	json_object_set_new(t->args, "server", json_string(entry->name));
	return true;
}

static void
abandon(const struct msg *only)
{
	struct task *t, *next;

	TAILQ_FOREACH_SAFE(t, &tasks, entry, next)
		if (t->listener == &for_front &&
		    (only == NULL || t->request == only->id))
			task_free(t);
}

static bool
handle_abandon(void *arg, struct msg *m)
{
	abandon(m);
	return msg_end(m);
}

static const struct msg_rule from_front[] = {
	{ MSG_PREVIEW_ASK, MSG_NO_FD, handle_ask },
	{ MSG_ABANDON, MSG_NO_FD, handle_abandon },
	{ MSG_NONE },
};

static void
closed(void *arg)
{
	abandon(NULL);
	chan_free(&front);
}

void
previews_meet_front(int sock)
{
	closed(NULL);
	front = chan_new(sock, "the front", from_front, closed, NULL);
}
