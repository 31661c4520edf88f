/* An agent's own login, in a terminal that a tab's WebSocket carries. */

#include <stdlib.h>

#include "lib/ipc/door.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/sandboxd.h"

/* One for each built-in agent that has been signed in so, kept for the next. */
struct login {
	LIST_ENTRY(login) entry;
	const struct profile *profile;
	uint32_t task;	   /* that runs it, or did */
	uint32_t callback; /* the task that forwards its port, or 0 */

	struct task *attending; /* while the door is open */
	struct chan *door;
	bool begun;
};

static LIST_HEAD(, login) logins;

static struct login *
login_of(const struct task *t)
{
	const struct profile *profile = profile_find(api_text(t, "agent"));
	struct login *l;

	LIST_FOREACH(l, &logins, entry)
		if (l->profile == profile)
			return l;

	l = xcalloc(1, sizeof(*l));
	l->profile = profile;
	LIST_INSERT_HEAD(&logins, l, entry);
	return l;
}

/* failure is NULL after a success. */
static void
conclude(struct login *l, const char *failure)
{
	struct task *t = l->attending;

	if (t == NULL)
		return;
	json_object_set_new(t->args, "succeeded",
	    json_boolean(failure == NULL));
	json_object_set_new(t->args, "failure", json_text(failure));
	if (task_exists(l->callback))
		sandboxd_end_job(l->callback);

	l->attending = NULL;
	chan_free(&l->door);
	task_wake(&t->client);
}

static bool
handle_stream(void *arg, struct msg *m)
{
	struct login *l = arg;

	if (msg_get_u32(m) != 0 || !msg_end(m) || l->begun ||
	    !loop_can_watch(m->fd))
		return false;
	l->begun = true;
	client_stream_socket(l->attending, msg_take_fd(m));
	return true;
}

static bool
handle_exit(void *arg, struct msg *m)
{
	uint32_t code = msg_get_u32(m);

	if (!msg_end(m))
		return false;
	conclude(arg,
	    code == 0 ? NULL : "the login failed; try again, or store a key");
	return true;
}

static bool
handle_failed(void *arg, struct msg *m)
{
	conclude(arg, msg_get_str(m));
	return msg_end(m);
}

static const struct msg_rule from_door[] = {
	{ MSG_STREAM, MSG_NEEDS_FD, handle_stream },
	{ MSG_EXIT, MSG_NO_FD, handle_exit },
	{ MSG_FAILED, MSG_NO_FD, handle_failed },
	{ MSG_NONE },
};

static void
door_closed(void *arg)
{
	conclude(arg, "the login's sandbox was stopped; try again");
}

/* From here on it has a site to clear away, whether or not the tab stays. */
static enum step
take_turn(struct task *t)
{
	struct login *l = login_of(t);
	const struct task *earlier = task_by_id(l->task);

	if (earlier == NULL)
		earlier = task_by_id(l->callback);
	if (earlier != NULL) {
		conclude(l, "the login was begun again elsewhere");
		return task_wait(t, earlier);
	}
	l->task = t->id;
	t->reads_only = false;
	return STEP_NEXT;
}

static enum step
forward_port(struct task *t)
{
	char *port = xasprintf("%u", login_of(t)->profile->login_port);
	enum step next = STEP_END;

	if (login_of(t)->attending != NULL)
		next = login_job(t, "login-callback", ARGV(port));
	free(port);
	return next;
}

static void
forwarding_failed(struct task *t, unsigned status, const char *why)
{
	if (login_of(t)->attending != NULL && login_of(t)->callback == t->id)
		log_warnx("%s's login: %s", api_text(t, "agent"), why);
}

static void
start_forwarding(struct login *l)
{
	static step_fn *const steps[] = { forward_port, NULL };
	static const struct listener listener = { .failed = forwarding_failed };
	struct task *t = task_new(steps, &listener);

	json_object_set_new(t->args, "agent", json_string(l->profile->id));
	l->callback = t->id;
}

static enum step
run(struct task *t)
{
	struct login *l = login_of(t);
	struct strv argv = { 0 };
	struct msg m;

	login_command(t, &argv);
	json_to_strv(json_object_get(t->args, "arguments"), &argv);
	m = door_request(&(struct door_run){ .argv = strv_list(&argv),
	    .env = ARGV("TERM=xterm-256color"),
	    .streams = RUN_TERMINAL,
	    .rows = (unsigned)api_number(t, "rows", 24),
	    .columns = (unsigned)api_number(t, "columns", 80) });
	strv_free(&argv);

	l->attending = t;
	l->begun = false;
	l->door = chan_new(t->door, "a login", from_door, door_closed, l);
	t->door = -1;
	chan_send(l->door, &m);
	if (l->profile->login_port != 0)
		start_forwarding(l);
	return STEP_NEXT;
}

static enum step
attend(struct task *t)
{
	struct login *l = login_of(t);

	if (t->client == NULL)
		conclude(l, "the login was given up");
	if (l->attending != NULL)
		return task_wait(t, &t->client);
	return task_continue(t, op_login_end);
}

step_fn *const login_in_terminal[] = { take_turn, login_open_door, run, attend,
	NULL };

static enum step
begin(struct task *t)
{
	json_object_set_new(t->args, "terminal", json_true());
	return task_continue(t, op_login_begin);
}

step_fn *const op_login_terminal[] = { terminal_check_size, begin, NULL };
